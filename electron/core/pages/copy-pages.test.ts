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

test('a fork’s page has its delivered answers, and a form that shows them, from the moment that it is seen', async () => {
  const root = mkdtempSync(join(tmpdir(), 'recto-'));
  const store = new PageStore(new Home(root), { renderer: { render: renderPage }, warn: vi.fn(), trash: vi.fn() });
  const [parent, fork] = ['ses_a', 'ses_b'].map((id) => ({ agent: 'opencode', id }));
  onTestFinished(() => {
    for (const each of [parent, fork]) store.release(each);
    rmSync(root, { recursive: true, maxRetries: 3 });
  });
  const pages = await store.open(parent);
  const name = await pages.publish({ bytes: Buffer.from('<input name=flour>'), format: 'html', warnings: [] });
  for (const [at, flour] of ['rye', 'not yet delivered'].entries()) {
    const content = { action: null, fields: { flour }, text: '', comments: [] };
    await pages.answer(name, { key: flour, sentAt: at * 5000, revision: 1, content, carry: async () => at === 0 });
  }
  const seen = [];
  store.on('change', (own) => own.summary(name) && seen.push([own.answers.to(name).length, own.drafts.get(name).sent]));
  await store.fork(parent, fork);
  expect(seen[0]).toEqual([1, { revision: 1, fields: { flour: 'rye' } }]);
});
