import { existsSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf, Refusal } from '@shared/errors';
import { type Checkout, checkoutsOf, commitsNamed } from '../git/checkout';
import { gitFailure } from '../git/failures';
import type { Git } from '../git/git';
import { checkBranchName, freeWorktreeFor } from '../git/task-branch';
import type { Upstream } from '../git/upstream';
import { type Act, gitFor } from './acts';
import { copyIncluded } from './worktree-files';

const LINES_QUOTED = 8;

export interface WorktreeOrder {
  branch: string;
  /** The commit that a new branch starts from. By default the checkout's own. */
  from?: string;
  /** The branch exists already. */
  isTakenUp?: boolean;
  /** The remote's branch that a new branch is to follow. */
  follows?: Upstream;
  /** The ignored files to copy, where there is no `.worktreeinclude`. */
  copies?: string[];
  copiesNothing?: boolean;
  /** The fork's branch that a new branch is for. */
  pushesTo?: { address: string; branch: string };
}

export interface NewWorktree {
  top: string;
  /** What went wrong on the way. */
  remarks: string[];
}

function lastWordsOf({ output }: Act): string {
  return output.split('\n').slice(-LINES_QUOTED).join('\n');
}

/** Not with `--track`, which fails for a branch that a single-branch clone is not set to fetch. */
async function follow(git: Git, branch: string, upstream: Omit<Upstream, 'name'>): Promise<void> {
  await git.bytes(['config', `branch.${branch}.remote`, upstream.remote]);
  await git.bytes(['config', `branch.${branch}.merge`, `refs/heads/${upstream.branch}`]);
}

/** As `gh pr checkout` leaves it, with no remote added. */
async function followFork(git: Git, branch: string, fork: { address: string; branch: string }): Promise<void> {
  await follow(git, branch, { remote: fork.address, branch: fork.branch });
  await git.bytes(['config', `branch.${branch}.pushRemote`, fork.address]);
}

/** Makes a worktree, and its branch unless that is taken up. */
export async function addWorktree(act: Act, checkout: Checkout, order: WorktreeOrder): Promise<NewWorktree> {
  const { branch, from = 'HEAD', isTakenUp, follows, pushesTo, copies = [], copiesNothing } = order;
  checkBranchName(branch);
  const [git, top, [start, existing]] = await Promise.all([
    gitFor(checkout),
    checkoutsOf(checkout).then((all) => freeWorktreeFor(all, branch)),
    commitsNamed(checkout, [from, `refs/heads/${branch}`]),
  ]);
  if (existing && !isTakenUp) throw new Refusal(`A branch named ${branch} already exists. Choose another name.`);
  if (!start || (isTakenUp && !existing)) throw new Refusal(`${isTakenUp ? branch : from} is no longer there.`);
  const remarks: string[] = [];
  // A branch that tracked its base would be pushed to the base.
  const args = [
    'worktree',
    'add',
    '--quiet',
    ...(isTakenUp ? [top, branch] : ['--no-track', '-b', branch, top, start]),
  ];
  if (!(await act.run(git, args))) {
    // Git takes a worktree away again unless all its files are there, so only the hook can have failed.
    if (!(await checkoutsOf(checkout)).some(({ dir }) => dir === top)) {
      if (!isTakenUp && (await commitsNamed(checkout, [`refs/heads/${branch}`]))[0] === start)
        await git.run(['branch', '--quiet', '-D', branch]);
      await rmdir(dirname(top)).catch(() => {});
      throw act.isStopped
        ? new Error('Stopped. No task was made.')
        : gitFailure(args, { stderr: act.output, ending: 'failed' });
    }
    remarks.push(`Its post-checkout hook ${act.isStopped ? 'was stopped' : 'failed'}.\n${lastWordsOf(act)}`.trim());
  }
  if (follows)
    await follow(git, branch, follows).catch((error: unknown) =>
      remarks.push(`It does not follow ${follows.name}. ${messageOf(error)}`),
    );
  if (pushesTo)
    await followFork(git, branch, pushesTo).catch((error: unknown) =>
      remarks.push(`It is not set to be pushed to the fork. ${messageOf(error)}`),
    );
  if (!copiesNothing)
    await copyIncluded(checkout, top, copies).catch((error: unknown) =>
      remarks.push(`Not all of its ignored files were copied: ${messageOf(error)}`),
    );
  const update = ['submodule', 'update', '--init', '--recursive'];
  if (existsSync(join(top, '.gitmodules')) && !(await act.run(git.in(top), update))) {
    const cause = act.isStopped
      ? 'It was stopped.'
      : gitFailure(update, { stderr: act.output, ending: 'failed' }).message;
    remarks.push(`Its submodules could not be fetched. ${cause}`);
  }
  return { top, remarks };
}
