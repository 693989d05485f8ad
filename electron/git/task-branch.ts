// Which branch a new task gets, and where its worktree goes.
import { join } from 'node:path';
import { UsageError } from '@shared/errors';
import { exists } from '../system/files/files';
import { type Checkout, checkoutsOf, commitsNamed, headsOf } from './checkout';

/** Beside the repository, where its own tools will not take the copies for source. */
export async function worktreeFor(checkout: Checkout, branch: string): Promise<string> {
  return join(`${(await checkoutsOf(checkout))[0]?.dir}.worktrees`, branch.replaceAll('/', '-'));
}

/** As in "origin/fix-tax". */
async function remoteBranchesNamed({ look, settings }: Checkout, branch: string): Promise<string[]> {
  const remotes = [...settings.keys()].flatMap((key) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
  if (remotes.length === 0) return [];
  const refs = remotes.map((remote) => `refs/remotes/${remote}/${branch}`);
  const found = await look.lines(['for-each-ref', '--format=%(refname)', ...refs]);
  return refs.filter((ref) => found.includes(ref)).map((ref) => ref.slice('refs/remotes/'.length));
}

/** `wanted`, with a number after it if a branch, a remote's branch or a folder has that name. */
export async function freeBranchName(checkout: Checkout, wanted: string): Promise<string> {
  for (let count = 1; ; count++) {
    const name = count === 1 ? wanted : `${wanted}-${count}`;
    const [taken] = await commitsNamed(checkout, [`refs/heads/${name}`]);
    const isFree = !taken && (await remoteBranchesNamed(checkout, name)).length === 0;
    if (isFree && !(await exists(await worktreeFor(checkout, name)))) return name;
  }
}

/**
 * Throws why there can be no worktree on a new branch of this name. Gives where it would be, and the remote's branch
 * of the same name that it would start from and follow.
 */
export async function checkNewWorktree(checkout: Checkout, branch: string): Promise<{ top: string; follows?: string }> {
  const { look, root, settings } = checkout;
  if (branch.startsWith('-') || (await look.ask(['check-ref-format', `refs/heads/${branch}`])) === undefined)
    throw new UsageError(`"${branch}" is not a name that git takes for a branch.`);
  if ((await headsOf(checkout)).length === 0)
    throw new Error(`${root} has no commit yet, so there is nothing to branch from.`);
  const top = await worktreeFor(checkout, branch);
  if (await exists(top)) throw new Error(`${top} already exists. Choose another name for the branch.`);
  if ((await commitsNamed(checkout, [`refs/heads/${branch}`]))[0])
    throw new Error(`A branch named ${branch} already exists. Choose another name.`);
  const remote = await remoteBranchesNamed(checkout, branch);
  const preferred = remote.find((name) => name === `${settings.get('checkout.defaultremote')}/${branch}`);
  if (remote.length > 1 && !preferred)
    throw new Error(
      `Several remotes have a branch of that name: ${remote.join(', ')}. Set git's checkout.defaultRemote, or choose another name.`,
    );
  return { top, follows: preferred ?? remote[0] };
}
