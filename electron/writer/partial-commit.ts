// Commits only some of a checkout's changed files. The others keep their entries in git's index, staged or not.
import type { Landed } from '@shared/landing';
import { nameFiles } from '@shared/task';
import { type Checkout, commitsNamed } from '../git/checkout';
import type { DirtyFile } from '../git/file-stats';
import type { Git } from '../git/git';
import { type Difference, differencesBetween, parseDifferences } from '../git/listing';
import { asFields, pathOf } from '../git/names';
import { asIndexInfo, editTree, type TreeEntry } from '../git/objects';
import type { Snapshot } from '../git/snapshots';
import { type Act, gitFor } from './acts';
import { copyIndex, indexDigestOf, ownIndex } from './git-index';
import { stopped } from './tools';

/** The part of a snapshot that is to be committed. */
export interface Part {
  parent: string;
  /** The snapshot without the files that are left out. */
  tree: string;
  names: Set<string>;
  /** Those of its files that git's index does not have yet. */
  unstaged: DirtyFile[];
}

function entriesFor(differences: Difference[], side: 'before' | 'after'): TreeEntry[] {
  return differences.map(({ name, [side]: version }) => ({ name, version }));
}

/** Undefined if nothing is left out. `nothingDone` is as in "Nothing was committed." */
export async function partOf(
  checkout: Checkout,
  { outerTree, files }: Snapshot,
  { parent = checkout.emptyTree, leftOut = [] }: { parent?: string; leftOut?: string[] },
  nothingDone: string,
): Promise<Part | Landed | undefined> {
  if (leftOut.length === 0) return undefined;
  const [merging, picking] = await commitsNamed(checkout, ['MERGE_HEAD', 'CHERRY_PICK_HEAD']);
  if (merging || picking)
    return stopped(
      `A ${merging ? 'merge' : 'cherry-pick'} is half done here, and is committed whole, so ${nameFiles(leftOut)} cannot be left out. ${nothingDone}`,
    );
  const paths = new Set(leftOut);
  const changed = await differencesBetween(checkout, parent, outerTree);
  const { left = [], ticked = [] } = Object.groupBy(changed, ({ name }) =>
    paths.has(pathOf(name)) ? 'left' : 'ticked',
  );
  if (ticked.length === 0) return stopped(`Every changed file is left out. ${nothingDone}`);
  const tree = await editTree(checkout, outerTree, entriesFor(left, 'before'));
  const names = new Set((await differencesBetween(checkout, parent, tree)).map(({ name }) => name));
  const displaced = ticked.filter(({ name }) => !names.has(name)).map(({ name }) => pathOf(name));
  if (displaced.length > 0)
    return stopped(
      `${nameFiles(displaced)} takes the place of a deleted file that is left out. Commit both or neither. ${nothingDone}`,
    );
  const unstaged = files
    .map((file) => ({ ...file, name: file.name.replace(/\/$/, '') }))
    .filter(({ name }) => names.has(name));
  return { parent, tree, names, unstaged };
}

/**
 * Stages the part in our `commit` index, which `git` works on, and takes all else out of that. Our `next` index gets the
 * part beside what was staged before. Gives whether git could.
 */
export async function stagePart(act: Act, checkout: Checkout, git: Git, part: Part): Promise<boolean> {
  const { gone = [], there = [] } = Object.groupBy(part.unstaged, ({ stats }) => (stats ? 'there' : 'gone'));
  // By their exact names, since a pathspec for a file would also match a folder that has replaced it.
  for (const [files, how] of [
    [gone, ['--force-remove']],
    [there, ['--add', '--remove', '--replace']],
  ] as const) {
    const input = asFields(files.map(({ name }) => name));
    if (files.length > 0 && !(await act.run(git, ['update-index', ...how, '-z', '--stdin'], { input }))) return false;
  }
  await copyIndex(checkout, 'next', ownIndex(checkout, 'commit'));
  const staged = parseDifferences(await git.fields(['diff-index', '--cached', '--raw', '-z', part.parent]));
  const others = staged.filter(({ name }) => !part.names.has(name));
  const input = asIndexInfo(checkout, entriesFor(others, 'before'));
  return act.run(git, ['update-index', '--replace', '-z', '--index-info'], { input });
}

/**
 * Gives git's index what a hook has added to the `tree` that we staged. Gives the digest of the index as the commit has
 * left it, which was `staged` before the hook.
 */
export async function followHooksInPart(
  checkout: Checkout,
  { tree, commit, staged }: { tree: string; commit: string; staged: string },
): Promise<string> {
  const added = await differencesBetween(checkout, tree, commit);
  if (added.length === 0) return staged;
  const isUntouched = (await indexDigestOf(checkout)) === staged;
  const input = asIndexInfo(checkout, entriesFor(added, 'after'));
  const git = await gitFor(checkout);
  await git.run(['update-index', '--replace', '-z', '--index-info'], { input });
  await git.run(['update-index', '-q', '--refresh']);
  return isUntouched ? indexDigestOf(checkout) : '';
}
