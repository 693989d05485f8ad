import { chmodSync, existsSync, readFileSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lines, Repository } from '../../e2e/support/repository';
import { revertChanges } from './revert';
import { Snapshots } from './snapshots';
import { listChanges } from './tree-diff';

/** Makes a change, and gives the way to take it back. */
async function changed(files: Record<string, string | Uint8Array>, change: (repository: Repository) => void) {
  const repository = Repository.alone(files);
  const snapshots = new Snapshots(join(repository.env.HOME, 'snapshots'), async () => repository.env);
  const checkout = await snapshots.open(repository.dir);
  const snapshot = async () => (await snapshots.take(checkout)).tree;
  const from = await snapshot();
  change(repository);
  const tree = await snapshot();
  const changes = await listChanges(checkout, { from, to: tree });
  return { repository, revert: (hunk?) => revertChanges(checkout, { changes, tree, hunk }, { snapshot }) };
}

test('edits, new files, deletions, renames, modes and links all go back, and the index is left alone', async () => {
  const files = {
    'a.txt': lines(5),
    'old.txt': lines(20),
    'gone/b.bin': Buffer.from([0, 255]),
    'run.sh': 'x\n',
    link: 'a file\n',
    swap: 'a file too\n',
  };
  const { repository, revert } = await changed(files, (each) => {
    for (const name of ['gone', 'link', 'swap']) rmSync(each.path(name), { recursive: true });
    each.write({ 'a.txt': 'other\n', 'new/deep/c.txt': 'c\n', 'swap/inner.txt': 'inner\n' });
    renameSync(each.path('old.txt'), each.path('renamed.txt'));
    chmodSync(each.path('run.sh'), 0o755);
    symlinkSync('a.txt', each.path('link'));
  });
  const index = readFileSync(repository.path('.git/index'));
  await revert();
  expect(readFileSync(repository.path('.git/index'))).toEqual(index);
  expect([repository.git('status', '--porcelain'), existsSync(repository.path('new'))]).toEqual(['', false]);
});

test('one hunk goes back, and the file keeps its other bytes, its line ends and its permissions', async () => {
  const saved = (replaced = {}) =>
    Buffer.from(lines(20, { 10: 'caf\xe9', ...replaced }).replaceAll('\n', '\r\n'), 'latin1');
  const { repository, revert } = await changed({ 'a.txt': saved(), '.gitattributes': '* text eol=crlf\n' }, (each) => {
    each.write({ 'a.txt': saved({ 2: 'first', 18: 'second\nand more' }) });
    chmodSync(each.path('a.txt'), 0o600);
  });
  await revert({ before: { start: 14, end: 20 }, after: { start: 14, end: 21 } });
  expect([readFileSync(repository.path('a.txt')), statSync(repository.path('a.txt')).mode & 0o777]).toEqual([
    saved({ 2: 'first' }),
    0o600,
  ]);
});

test('a later edit elsewhere in the file is kept', async () => {
  const { repository, revert } = await changed({ 'a.txt': lines(20) }, (each) =>
    each.write({ 'a.txt': lines(20, { 2: 'agent' }) }),
  );
  repository.write({ 'a.txt': lines(20, { 2: 'agent', 18: 'mine' }) });
  await revert();
  expect(repository.read('a.txt')).toBe(lines(20, { 18: 'mine' }));
});

test.each([
  ['the same lines', (each) => each.write({ 'z.txt': lines(5, { 2: 'mine' }) }), 'z.txt has a later edit'],
  ['a new file', (each) => each.write({ 'new.txt': 'mine\n' }), 'new.txt has a later edit'],
  [
    'an ignored file in a deleted one’s place',
    (each) => each.write({ '.git/info/exclude': 'b.txt\n', 'dir/b.txt': 'mine\n' }),
    'dir/b.txt is there again',
  ],
  ['a link in a folder’s place', (each) => symlinkSync(each.env.HOME, each.path('dir')), 'dir is no longer a folder'],
])('a later edit to %s refuses the whole revert', async (_what, edit, refusal) => {
  const { repository, revert } = await changed({ 'a.txt': 'a\n', 'dir/b.txt': 'b\n', 'z.txt': lines(5) }, (each) => {
    each.git('rm', '--quiet', 'dir/b.txt');
    each.write({ 'a.txt': 'agent\n', 'new.txt': 'agent\n', 'z.txt': lines(5, { 2: 'agent' }) });
  });
  edit(repository);
  await expect(revert()).rejects.toThrow(refusal);
  expect(repository.read('a.txt')).toBe('agent\n');
});
