import { existsSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { UsageError } from '@shared/errors';
import type { Worktree } from '@shared/workspace';
import type { Git } from './git';
import { checkoutsOf, requireGitRoot } from './git';

/** Beside the repository, where its own tools will not take the copies for source. */
async function worktreesFolder(git: Git, dir: string): Promise<string> {
  return `${(await checkoutsOf(git, dir))[0]?.dir}.worktrees`;
}

/** Makes a worktree on a new branch from the commit that `dir` is on. Gives its top, and the place in it that matches `dir`. */
export async function addWorktree(git: Git, dir: string, branch: string): Promise<{ top: string; dir: string }> {
  const root = requireGitRoot(dir);
  const isValid =
    !branch.startsWith('-') &&
    (await git(root, ['check-ref-format', `refs/heads/${branch}`]).then(
      () => true,
      () => false,
    ));
  if (!isValid) throw new UsageError(`"${branch}" is not a name that git takes for a branch.`);
  await git(root, ['rev-parse', '--verify', 'HEAD']).catch(() => {
    throw new Error(`${root} has no commit yet, so there is nothing to branch from.`);
  });
  const top = join(await worktreesFolder(git, root), branch.replaceAll('/', '-'));
  if (existsSync(top)) throw new Error(`${top} already exists. Choose another name for the branch.`);
  await git(root, ['worktree', 'add', '--quiet', '-b', branch, top]);
  const same = join(top, relative(root, dir));
  return { top, dir: existsSync(same) ? same : top };
}

async function risksOf(
  git: Git,
  root: string,
  { dir, head, branch }: { dir: string; head: string; branch?: string },
): Promise<Worktree['risks']> {
  // Each untracked file by name, or one added to an untracked folder would go unnoticed. An ignored folder is one line.
  const listing = ['--untracked-files=all', '--ignored=matching', '--ignore-submodules=none', '--no-renames'];
  const status = existsSync(dir) ? await git(dir, ['status', '--porcelain', '-z', ...listing]) : '';
  const lines = status.split('\0').filter(Boolean);
  const unmerged = await git(root, [
    'rev-list',
    '--count',
    head,
    '--not',
    ...(branch ? [`--exclude=${branch}`] : []),
    '--branches',
  ]);
  const named = (isIgnored: boolean): string[] =>
    lines.filter((line) => line.startsWith('!!') === isIgnored).map((line) => line.slice(3));
  return { uncommitted: named(false), ignored: named(true), unmerged: Number(unmerged) };
}

export async function listWorktrees(git: Git, dir: string): Promise<Worktree[]> {
  const [main, ...linked] = await checkoutsOf(git, dir);
  const worktrees: Worktree[] = [];
  for (const each of linked)
    worktrees.push({ dir: each.dir, branch: each.branch, risks: await risksOf(git, main?.dir ?? dir, each) });
  return worktrees;
}

type Accepted = Pick<Worktree, 'dir' | 'risks'>;

/** Gives the worktree as it is now, if it holds nothing beyond the `risks` that the user has been shown and accepted. */
export async function checkRemoval(
  git: Git,
  repository: string,
  { dir, risks: accepted }: Accepted,
): Promise<Worktree> {
  const [main, ...linked] = await checkoutsOf(git, repository);
  const checkout = linked.find((each) => each.dir === dir);
  if (!checkout) throw new Error(`${dir} is not a worktree of this repository.`);
  if (checkout.isLocked) throw new Error(`${dir} is locked. Run "git worktree unlock" on it first.`);
  const risks = await risksOf(git, main?.dir ?? repository, checkout);
  const shown = new Set([...accepted.uncommitted, ...accepted.ignored]);
  const unseen = [...risks.uncommitted, ...risks.ignored].find((file) => !shown.has(file));
  if (unseen || risks.unmerged > accepted.unmerged)
    throw new Error(
      `It has work that you were not shown, such as ${unseen ?? 'a new commit'}. Nothing was removed. Open Worktrees again to see it all.`,
    );
  return { dir, branch: checkout.branch, risks };
}

/** Removes a worktree that passes `checkRemoval`. Its branch goes too only if Recto made it and every commit is on another. */
export async function removeWorktree(git: Git, repository: string, accepted: Accepted): Promise<void> {
  const { dir, risks, branch } = await checkRemoval(git, repository, accepted);
  const [main = repository, folder] = [
    (await checkoutsOf(git, repository))[0]?.dir,
    await worktreesFolder(git, repository),
  ];
  await git(main, ['worktree', 'remove', ...(risks.uncommitted.length > 0 ? ['--force'] : []), dir]);
  if (branch && risks.unmerged === 0 && dir === join(folder, branch.replaceAll('/', '-')))
    await git(main, ['branch', '--quiet', '-D', branch]);
  await rmdir(folder).catch(() => {});
}
