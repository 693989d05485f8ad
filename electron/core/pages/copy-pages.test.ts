import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { renderPage } from '../../formats/render';
import { Home } from '../../system/home/home';
import { PageStore } from './page-store';

vi.mock('../../system/files/atomic-file', async (importOriginal) => {
  const real = await importOriginal();
  const writeAtomically = async (path, content, options) => {
    await real.writeAtomically(path, content, options);
    if (String(content) === 'Removed at once') rmSync(path);
  };
  return { ...real, writeAtomically };
});

test('a page whose file is removed just as it is replaced keeps its earlier revision through a move', async () => {
  const root = mkdtempSync(join(tmpdir(), 'recto-'));
  const store = new PageStore(new Home(root), { renderer: { render: renderPage }, warn: vi.fn(), trash: vi.fn() });
  const [pending, known] = ['pending-a', 'ses_a'].map((id) => ({ agent: 'opencode', id }));
  onTestFinished(() => {
    store.release(known);
    rmSync(root, { recursive: true, maxRetries: 3 });
  });
  const pages = await store.open(pending);
  const publish = (text, requestId, replace?) =>
    pages.publish({ bytes: Buffer.from(text), format: 'text', title: 'Plan', warnings: [], requestId, replace });
  const name = await publish('First', 'one');
  await publish('Removed at once', 'two', name);
  await store.move(pending, known);
  expect(String((await (await store.open(known)).read(name, 1)).bytes)).toBe('First');
});
