// Works out what a checkout's uncommitted work becomes on another commit. It merges trees, and writes no file.
import type { Checkout } from '../git/checkout';
import { differencesBetween } from '../git/listing';
import { rehearse } from '../git/merges';
import { asCommit, editTree } from '../git/objects';
import { SUBMODULE_MODE } from '../git/stand-in';
import { copyIndex } from './git-index';
import type { Tools } from './tools';

/** One checkout as three trees: its commit's, its index's and that of its files. */
export interface Trees {
  committed: string;
  staged: string;
  onDisk: string;
}

function treeOf({ look }: Checkout, commit: string): Promise<string> {
  return look.text(['rev-parse', `${commit}^{tree}`]);
}

/** The files as a tree. A submodule counts as `staged` has it, since git leaves its checkout alone. */
export async function treeOnDisk({ snapshots }: Tools, checkout: Checkout, staged: string): Promise<string> {
  const { outerTree } = await snapshots.take(checkout);
  const moved = (await differencesBetween(checkout, staged, outerTree)).filter(({ before, after }) =>
    [before, after].every((version) => version?.mode === SUBMODULE_MODE),
  );
  return editTree(
    checkout,
    outerTree,
    moved.map(({ name, before }) => ({ name, version: before })),
  );
}

/** Leaves a copy of git's index as our `before` one. */
export async function treesOf(tools: Tools, checkout: Checkout, head: string): Promise<Trees> {
  // On a second copy, since git notes in it the trees that it makes, and those are in our store alone.
  const variables = { GIT_INDEX_FILE: await copyIndex(checkout, 'next', await copyIndex(checkout, 'before')) };
  const staged = await checkout.look.text(['write-tree', '--missing-ok'], { variables });
  return { committed: await treeOf(checkout, head), staged, onDisk: await treeOnDisk(tools, checkout, staged) };
}

/** The trees as they are once `commit` has taken the place of `head`, and the paths at which that cannot be. */
export async function carriedTo(
  checkout: Checkout,
  now: Trees,
  { head, commit }: { head: string; commit: string },
): Promise<{ trees: Trees; conflicts: string[] }> {
  const committed = await treeOf(checkout, commit);
  // A new file stays where it was put, even if the base has renamed its folder.
  const git = checkout.look.withSettings({ 'merge.directoryRenames': 'false' });
  const conflicts = new Set<string>();
  const carry = async (tree: string): Promise<string> => {
    if (tree === now.committed) return committed;
    // Both on `head`, so that after a rebase too the merge starts from there.
    const merged = await rehearse(
      git,
      await asCommit(checkout, tree, [head]),
      await asCommit(checkout, committed, [head]),
    );
    // Git sets a file aside under such a name when the other side has a folder there.
    for (const path of merged.conflicts) conflicts.add(path.replace(/~[0-9a-f]{40,}$/, ''));
    return merged.tree;
  };
  const staged = await carry(now.staged);
  const onDisk = now.onDisk === now.staged ? staged : await carry(now.onDisk);
  return { trees: { committed, staged, onDisk }, conflicts: [...conflicts] };
}
