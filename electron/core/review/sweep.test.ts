import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Repository } from '../../../e2e/support/repository';
import { isKept, Snapshots } from '../../git/snapshots';
import { readBlob } from '../../git/tree-diff';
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
    turns: [{ root, end: trees[1] }],
    rounds: [{ root, tree: trees[2] }],
    threads: [],
    findings: [],
    reverts: [],
    draft: { comments: [] },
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
  expect(String(await readBlob(checkout, `${trees[2]}:deep/a.txt`))).toBe('round');
});
