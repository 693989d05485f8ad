import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Desk } from '../../../e2e/support/desk';
import { Repository } from '../../../e2e/support/repository';
import { isKept } from '../../git/objects';
import { Snapshots } from '../../git/snapshots';
import { readFileIn } from '../../git/tree-files';
import { sweepSnapshots } from './sweep';

test('the sweep takes what nothing names, then the turns, and never an open round', async () => {
  const repository = Repository.alone({ 'a.txt': 'a\n' });
  const snapshots = new Snapshots(join(repository.env.HOME, 'snapshots'), async () => repository.env);
  const checkout = await snapshots.open(repository.dir);
  const trees = [];
  for (const text of ['unnamed', 'turn', 'round']) {
    repository.write({ 'deep/a.txt': text });
    trees.push((await snapshots.take(checkout)).tree);
  }
  const { root } = checkout;
  const review = {
    root,
    turns: [{ end: trees[1] }],
    rounds: [{ tree: trees[2] }],
    threads: [],
    findings: [],
    comments: [],
  };
  const keptAfter = async (limit: number) => {
    await sweepSnapshots(snapshots, [review], [], limit);
    return Promise.all(trees.map((tree) => isKept(checkout, tree)));
  };
  expect(await keptAfter(0), 'young ones may be on screen').toEqual([true, true, true]);
  for (const path of readdirSync(snapshots.folder, { recursive: true }))
    utimesSync(join(snapshots.folder, path), 1000, 1000);
  expect(await keptAfter(1 << 20)).toEqual([false, true, true]);
  expect(await keptAfter(0)).toEqual([false, false, true]);
  expect(String(await readFileIn(checkout, trees[2], 'deep/a.txt'))).toBe('round');
});

test('a round keeps the edits inside a submodule, and what was seen of a filtered file', async () => {
  const repository = Repository.alone({ '.gitattributes': '*.secret filter=coded\n' });
  repository.git('config', 'filter.coded.clean', 'base64');
  repository.commit({ 'a.secret': 'one\n' });
  const inner = repository.submodule('lib', { 'lib.c': 'c\n' });
  const desk = new Desk(repository);
  inner.write({ 'lib.c': 'edited\n' });
  const { to: tree } = await desk.all(repository);
  for (const path of readdirSync(desk.snapshots.folder, { recursive: true }))
    utimesSync(join(desk.snapshots.folder, path), 1000, 1000);
  inner.write({ 'lib.c': 'edited again\n' });
  repository.write({ 'a.secret': 'one\ntwo\n' });
  const review = {
    turns: [],
    root: repository.dir,
    rounds: [{ tree }],
    threads: [],
    findings: [],
    comments: [],
  };
  await sweepSnapshots(desk.snapshots, [review], []);
  const { to } = await desk.all(repository);
  expect((await desk.changes(repository, { from: tree, to })).map(({ hunks }) => hunks)).toEqual([
    '@@ -1 +1,2 @@\n one\n+two\n',
    '@@ -1 +1 @@\n-edited\n+edited again\n',
  ]);
});
