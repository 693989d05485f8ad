import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listSubfolders } from './folders';

function workspaceWith(folders: string[]): string {
  const root = mkdtempSync(join(tmpdir(), 'workspace'));
  for (const folder of folders) mkdirSync(join(root, folder), { recursive: true });
  return root;
}

test('three levels are listed, without what any .gitignore on the way names', async () => {
  const root = workspaceWith(['a/b/c/d', 'a/out', 'out', '.git/hooks']);
  writeFileSync(join(root, 'a', '.gitignore'), '\ufeff/out\r\n');
  expect(await listSubfolders(root)).toEqual({ folders: ['a', 'out', 'a/b', 'a/b/c'], isCut: false });
});

test('a list that is cut says so', async () => {
  const { folders, isCut } = await listSubfolders(workspaceWith(Array.from({ length: 401 }, (_, at) => `f${at}`)));
  expect([folders.length, isCut]).toEqual([400, true]);
});
