import { existsSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { UsageError } from '@shared/errors';
import type { Worktree } from '@shared/workspace';
import { type Checkout, checkoutsOf, commitsNamed, headsOf, type ListedCheckout, openCheckout } from './checkout';
import { pathOf } from './names';
import { SUBMODULE_MODE } from './stand-in';

type Risks = Worktree['risks'];

/** Beside the repository, where its own tools will not take the copies for source. */
async function worktreesFolder(checkout: Checkout): Promise<string> {
  return `${(await checkoutsOf(checkout))[0]?.dir}.worktrees`;
}

async function worktreeFor(checkout: Checkout, branch: string): Promise<string> {
  return join(await worktreesFolder(checkout), branch.replaceAll('/', '-'));
}

/** `wanted`, with a number after it if a branch or folder has that name. */
export async function freeBranchName(checkout: Checkout, wanted: string): Promise<string> {
  for (let count = 1; ; count++) {
    const name = count === 1 ? wanted : `${wanted}-${count}`;
    const [taken] = await commitsNamed(checkout, [`refs/heads/${name}`]);
    if (!taken && !existsSync(await worktreeFor(checkout, name))) return name;
  }
}

/** Throws why there can be no worktree on a new branch of this name. Gives where it would be. */
export async function checkNewWorktree(checkout: Checkout, branch: string): Promise<string> {
  const { look, root } = checkout;
  if (branch.startsWith('-') || (await look.ask(['check-ref-format', `refs/heads/${branch}`])) === undefined)
    throw new UsageError(`"${branch}" is not a name that git takes for a branch.`);
  if ((await headsOf(checkout)).length === 0)
    throw new Error(`${root} has no commit yet, so there is nothing to branch from.`);
  const top = await worktreeFor(checkout, branch);
  if (existsSync(top)) throw new Error(`${top} already exists. Choose another name for the branch.`);
  if ((await commitsNamed(checkout, [`refs/heads/${branch}`]))[0])
    throw new Error(`A branch named ${branch} already exists. Choose another name.`);
  return top;
}

/** Makes a worktree on a new branch from the commit that the checkout is on, and gives its top. */
export async function addWorktree(checkout: Checkout, branch: string): Promise<string> {
  const top = await checkNewWorktree(checkout, branch);
  await checkout.act.text(['worktree', 'add', '--quiet', '-b', branch, top]);
  return top;
}

/** Each untracked file by name, or one added to an untracked folder would go unnoticed. An ignored folder is one line. */
export async function statusOf({ look }: Checkout): Promise<{ uncommitted: string[]; ignored: string[] }> {
  // Git would look inside a submodule with that one's filters on.
  const listing = ['--untracked-files=all', '--ignored=matching', '--ignore-submodules=dirty', '--no-renames'];
  const lines = await look.fields(['status', '--porcelain', '-z', ...listing]);
  const named = (isIgnored: boolean): string[] =>
    lines.filter((line) => line.startsWith('!!') === isIgnored).map((line) => pathOf(line.slice(3)));
  return { uncommitted: named(false), ignored: named(true) };
}

/** What is in this folder alone, in its submodules too. Their repositories are deleted with a worktree. */
async function contentsAtRisk(checkout: Checkout, prefix = ''): Promise<Required<Omit<Risks, 'unmerged'>>> {
  const { look, act, root } = checkout;
  const { uncommitted, ignored } = await statusOf(checkout);
  const own = prefix && (await look.ask(['rev-list', '--max-count=1', '--all', '--not', '--remotes', '--tags']));
  const risks = {
    uncommitted: uncommitted.map((path) => prefix + path),
    ignored: ignored.map((path) => prefix + path),
    submodules: own ? [prefix.slice(0, -1)] : [],
  };
  for (const entry of await look.fields(['ls-files', '--stage', '-z'])) {
    const path = entry.startsWith(SUBMODULE_MODE) && pathOf(entry.slice(entry.indexOf('\t') + 1));
    if (!path || !existsSync(join(root, path, '.git'))) continue;
    const inner = await contentsAtRisk(await openCheckout(act.env, join(root, path)), `${prefix}${path}/`);
    for (const kind of ['uncommitted', 'ignored', 'submodules'] as const) risks[kind] = risks[kind].concat(inner[kind]);
  }
  return risks;
}

async function risksOf(repository: Checkout, { dir, head, branch }: ListedCheckout): Promise<Risks> {
  const others = [...(branch ? [`--exclude=${branch}`] : []), '--branches'];
  const unmerged = Number(await repository.look.text(['rev-list', '--count', head, '--not', ...others]));
  if (!existsSync(join(dir, '.git'))) return { uncommitted: [], ignored: [], unmerged };
  const { submodules, ...files } = await contentsAtRisk(await openCheckout(repository.act.env, dir));
  return { ...files, unmerged, ...(submodules.length > 0 && { submodules }) };
}

export async function listWorktrees(repository: Checkout): Promise<Worktree[]> {
  const worktrees: Worktree[] = [];
  for (const each of (await checkoutsOf(repository)).slice(1))
    worktrees.push({ dir: each.dir, branch: each.branch, risks: await risksOf(repository, each) });
  return worktrees;
}

/** Gives the worktree as it is now, if it holds nothing beyond the `risks` that the user has been shown and accepted. */
export async function checkRemoval(repository: Checkout, { dir, risks: accepted }: Worktree): Promise<Worktree> {
  const listed = (await checkoutsOf(repository)).slice(1).find((each) => each.dir === dir);
  if (!listed) throw new Error(`${dir} is not a worktree of this repository.`);
  if (listed.isLocked) throw new Error(`${dir} is locked. Run "git worktree unlock" on it first.`);
  const risks = await risksOf(repository, listed);
  const namesIn = ({ uncommitted, ignored, submodules = [] }: Risks): string[] => [
    ...uncommitted,
    ...ignored,
    ...submodules.map((path) => `a commit in ${path}`),
  ];
  const shown = new Set(namesIn(accepted));
  const unseen = namesIn(risks).find((name) => !shown.has(name));
  if (unseen || risks.unmerged > accepted.unmerged)
    throw new Error(
      `It has work that you were not shown, such as ${unseen ?? 'a new commit'}. Nothing was removed. Open Worktrees again to see it all.`,
    );
  return { dir, branch: listed.branch, risks };
}

/** Its branch goes too only if Recto made it and every commit is on another. */
export async function removeWorktree(repository: Checkout, { dir, branch, risks }: Worktree): Promise<void> {
  const folder = await worktreesFolder(repository);
  // Not from the checkout, which may be the one that goes.
  const git = repository.act.in(repository.commonDir).withVariables({ GIT_DIR: repository.commonDir });
  // Without --force git refuses any worktree that has a submodule.
  await git.text(['worktree', 'remove', '--force', dir]);
  if (branch && risks.unmerged === 0 && dir === join(folder, branch.replaceAll('/', '-')))
    await git.text(['branch', '--quiet', '-D', branch]);
  await rmdir(folder).catch(() => {});
}
