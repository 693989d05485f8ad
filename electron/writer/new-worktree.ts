import { existsSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf } from '@shared/errors';
import { type Checkout, checkoutsOf, commitsNamed } from '../git/checkout';
import { gitFailure } from '../git/failures';
import { checkNewWorktree } from '../git/task-branch';
import { type Act, gitFor } from './acts';

const LINES_QUOTED = 8;

export interface WorktreeOrder {
  branch: string;
}

export interface NewWorktree {
  top: string;
  /** What went wrong on the way, or differs from what the user may expect. */
  remarks: string[];
}

function lastWordsOf({ output }: Act): string {
  return output.split('\n').slice(-LINES_QUOTED).join('\n');
}

/** Makes a worktree on a new branch, from the checkout's commit or from a remote's branch of that name. */
export async function addWorktree(act: Act, checkout: Checkout, { branch }: WorktreeOrder): Promise<NewWorktree> {
  const { top, follows } = await checkNewWorktree(checkout, branch);
  const git = await gitFor(checkout);
  const [start] = await commitsNamed(checkout, [follows ? `refs/remotes/${follows}` : 'HEAD']);
  const remarks = follows ? [`It starts from ${follows}, and follows it.`] : [];
  const args = [
    'worktree',
    'add',
    '--quiet',
    '-b',
    branch,
    ...(follows ? ['--track', top, `refs/remotes/${follows}`] : [top]),
  ];
  if (!(await act.run(git, args))) {
    // Git takes a worktree away again unless all its files are there, so only the hook can have failed.
    if (!(await checkoutsOf(checkout)).some(({ dir }) => dir === top)) {
      if (start && (await commitsNamed(checkout, [`refs/heads/${branch}`]))[0] === start)
        await git.run(['branch', '--quiet', '-D', branch]);
      await rmdir(dirname(top)).catch(() => {});
      throw act.isStopped
        ? new Error('Stopped. No task was made.')
        : gitFailure(args, { stderr: act.output, ending: 'failed' });
    }
    remarks.push(`Its post-checkout hook ${act.isStopped ? 'was stopped' : 'failed'}.\n${lastWordsOf(act)}`.trim());
  }
  await (await import('./worktree-files'))
    .copyIncluded(checkout, top)
    .catch((error: unknown) => remarks.push(`Not all of .worktreeinclude was copied: ${messageOf(error)}`));
  const update = ['submodule', 'update', '--init', '--recursive'];
  if (existsSync(join(top, '.gitmodules')) && !(await act.run(git.in(top), update))) {
    const cause = act.isStopped
      ? 'It was stopped.'
      : gitFailure(update, { stderr: act.output, ending: 'failed' }).message;
    remarks.push(`Its submodules could not be fetched. ${cause}`);
  }
  return { top, remarks };
}
