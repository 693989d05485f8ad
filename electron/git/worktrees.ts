// What a worktree holds that would go with it.
import { basename, join, relative, sep } from 'node:path';
import type { Worktree } from '@shared/workspace';
import pLimit from 'p-limit';
import { exists, isInside } from '../system/files/files';
import { CHECKOUTS_AT_ONCE, type Checkout, checkoutsOf, type ListedCheckout } from './checkout';
import { dirtyFilesOf } from './dirty-files';
import { overlookedEditsIn } from './index-entries';
import { pathOf } from './names';
import { SUBMODULE_MODE } from './stand-in';
import { worktreeFor } from './task-branch';

/** The name of the folder in which the writer has git merge or rebase, and which is none of the user's. */
export const OWN_WORKTREE = 'recto-merge';

type Risks = Worktree['risks'];
type Contents = Required<Omit<Risks, 'unmerged'>>;

/** Each untracked file by name, or one added to an untracked folder would go unnoticed. An ignored folder is one line. */
export async function statusOf(checkout: Checkout): Promise<{ uncommitted: string[]; ignored: string[] }> {
  // Git would look inside a submodule with that one's filters on.
  const listing = ['--untracked-files=all', '--ignored=matching', '--ignore-submodules=dirty', '--no-renames'];
  const lines = await checkout.look.fields(['status', '--porcelain', '-z', ...listing]);
  // With filters off, git also takes some untouched files for modified.
  const dirty = lines.some((line) => line.startsWith(' M')) && (await dirtyFilesOf(checkout).catch(() => undefined));
  const names = dirty ? new Set(dirty.map(({ name }) => name)) : undefined;
  const real = lines.filter((line) => !line.startsWith(' M') || (names?.has(line.slice(3)) ?? true));
  const named = (isIgnored: boolean): string[] =>
    real.filter((line) => line.startsWith('!!') === isIgnored).map((line) => pathOf(line.slice(3)));
  return { uncommitted: named(false), ignored: named(true) };
}

function joined(all: Contents[]): Contents {
  return {
    uncommitted: all.flatMap(({ uncommitted }) => uncommitted),
    ignored: all.flatMap(({ ignored }) => ignored),
    submodules: all.flatMap(({ submodules }) => submodules),
  };
}

/** What is in this folder alone, in its submodules too. Their repositories go with a worktree. */
async function contentsOf(checkout: Checkout, prefix: string, isSubmodule = false): Promise<Contents> {
  const { look, root } = checkout;
  const [{ uncommitted, ignored }, overlooked, entries, hasOwnCommits] = await Promise.all([
    statusOf(checkout),
    overlookedEditsIn(checkout),
    look.fields(['ls-files', '--stage', '-z']),
    isSubmodule && look.ask(['rev-list', '--max-count=1', '--all', '--not', '--remotes', '--tags']),
  ]);
  const all = [
    {
      uncommitted: [...new Set([...uncommitted, ...overlooked.map(pathOf)])].map((path) => prefix + path),
      ignored: ignored.map((path) => prefix + path),
      submodules: hasOwnCommits ? [prefix.slice(0, -1)] : [],
    },
  ];
  for (const entry of entries.filter((each) => each.startsWith(SUBMODULE_MODE))) {
    const path = pathOf(entry.slice(entry.indexOf('\t') + 1));
    if (await exists(join(root, path, '.git')))
      all.push(await contentsOf(await checkout.open(join(root, path)), `${prefix}${path}/`, true));
  }
  return joined(all);
}

/** A worktree, and then the repository's other worktrees that lie inside it. */
export function worktreesUnder(all: ListedCheckout[], dir: string): ListedCheckout[] {
  return all.filter((each) => isInside(dir, each.dir)).sort((a, b) => a.dir.length - b.dir.length);
}

async function risksOf(
  repository: Checkout,
  all: ListedCheckout[],
  { dir, head, branch }: ListedCheckout,
): Promise<Risks> {
  // A task starts from the remote's base, whose commits the local one may lack. Its own pushed branch is no merge.
  const others = branch
    ? [`--exclude=${branch}`, '--branches', `--exclude=*/${branch}`, '--remotes']
    : ['--branches', '--remotes'];
  const unmerged = Number(await repository.look.text(['rev-list', '--count', head, '--not', ...others]));
  const contents: Contents[] = [];
  for (const each of worktreesUnder(all, dir)) {
    if (!(await exists(join(each.dir, '.git')))) continue;
    const prefix = each.dir === dir ? '' : `${relative(dir, each.dir).replaceAll(sep, '/')}/`;
    contents.push(await contentsOf(await repository.open(each.dir), prefix));
  }
  const { submodules, ...files } = joined(contents);
  return { ...files, unmerged, ...(submodules.length > 0 && { submodules }) };
}

async function describeWorktree(
  repository: Checkout,
  all: ListedCheckout[],
  listed: ListedCheckout,
): Promise<Worktree> {
  const [{ dir, branch }, risks] = [listed, await risksOf(repository, all, listed)];
  const dropsBranch = branch !== undefined && risks.unmerged === 0 && dir === (await worktreeFor(repository, branch));
  return { dir, branch, risks, dropsBranch };
}

/** With a `dir`, only the one that is there. */
export async function listWorktrees(repository: Checkout, dir?: string): Promise<Worktree[]> {
  const all = (await checkoutsOf(repository)).slice(1).filter((each) => basename(each.dir) !== OWN_WORKTREE);
  const wanted = all.filter((listed) => dir === undefined || listed.dir === dir);
  return pLimit(CHECKOUTS_AT_ONCE).map(wanted, (each) => describeWorktree(repository, all, each));
}

/** Gives the worktree as it is now, if it holds nothing beyond the `risks` that the user has been shown and accepted. */
export async function checkRemoval(repository: Checkout, { dir, risks: accepted }: Worktree): Promise<Worktree> {
  const all = (await checkoutsOf(repository)).slice(1);
  const listed = all.find((each) => each.dir === dir);
  if (!listed) throw new Error(`${dir} is not a worktree of this repository.`);
  const locked = worktreesUnder(all, dir).find(({ isLocked }) => isLocked)?.dir;
  if (locked) {
    const which = locked === dir ? dir : `The worktree ${locked}, which is inside it,`;
    throw new Error(`${which} is locked. Run "git worktree unlock" on it first.`);
  }
  const worktree = await describeWorktree(repository, all, listed);
  const { risks } = worktree;
  const namesIn = ({ uncommitted, ignored, submodules = [] }: Risks): string[] => [
    ...uncommitted,
    ...ignored,
    ...submodules.map((path) => `a commit in ${path}`),
  ];
  const shown = new Set(namesIn(accepted));
  const unseen = namesIn(risks).find((name) => !shown.has(name));
  if (unseen || risks.unmerged > accepted.unmerged)
    throw new Error(`It has work that you were not shown, such as ${unseen ?? 'a new commit'}. Nothing was removed.`);
  return worktree;
}
