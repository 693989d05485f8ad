import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { pathInCheckout } from './source-path';

const root = mkdtempSync(join(tmpdir(), 'source-path'));
afterAll(() => rmSync(root, { recursive: true }));
for (const file of [
  'web/src/App.jsx',
  'web/src/main.jsx',
  'apps/admin/src/main.jsx',
  'src/main.jsx',
  'node_modules/kit/src/App.jsx',
  'worktree/.git',
  'worktree/web/src/App.jsx',
]) {
  mkdirSync(dirname(join(root, file)), { recursive: true });
  writeFileSync(join(root, file), '');
}

test('a source is named from the top of the checkout, and the server’s folder decides among several', async () => {
  expect(await pathInCheckout(root, 'src/App.jsx')).toBe('web/src/App.jsx');
  expect(await pathInCheckout(root, 'src/main.jsx', join(root, 'apps/admin'))).toBe('apps/admin/src/main.jsx');
});

test('a path that is whole, unknown or still in doubt stays as it is', async () => {
  for (const file of [join(root, 'web/src/App.jsx'), 'src/Gone.jsx', 'src/main.jsx'])
    expect(await pathInCheckout(root, file)).toBe(file);
});
