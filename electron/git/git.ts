import { resolve } from 'node:path';
import { messageOf } from '@shared/errors';
import type { Environment } from '../system/processes/environment';
import { childEnvironment } from '../system/processes/environment';
import { findProgram, runProgram } from '../system/processes/programs';
import { gitRootOf } from './git-branch';

const TIMEOUT_MS = 300_000;

export type Git = (dir: string, args: string[], variables?: Environment) => Promise<string>;

/** The user's own git. An agent may have edited the repository's settings, so the one that runs a program on every look is off. */
export function gitFor(userEnv: () => Promise<Environment>): Git {
  return async (dir, args, variables = {}) => {
    const env = childEnvironment(await userEnv(), {
      GIT_DIR: null,
      GIT_WORK_TREE: null,
      GIT_INDEX_FILE: null,
      GIT_OPTIONAL_LOCKS: '0',
      ...variables,
    });
    const program = await findProgram('git', env, dir);
    if (!program) throw new Error('git is not installed, or not on your PATH.');
    const settings = ['-c', 'core.fsmonitor=false', '-c', 'core.quotePath=false'];
    return runProgram(program, [...settings, ...args], { env, cwd: dir, timeoutMs: TIMEOUT_MS }).catch(
      (error: unknown) => {
        throw new Error(`git ${args[0]} failed: ${messageOf(error).replace(/^(fatal|error): /, '')}`);
      },
    );
  };
}

export function requireGitRoot(dir: string): string {
  const root = gitRootOf(dir);
  if (!root) throw new Error(`${dir} is not in a git repository.`);
  return root;
}

interface Checkout {
  dir: string;
  head: string;
  branch?: string;
  isLocked: boolean;
}

/** The repository's checkouts, the main one first. */
export async function checkoutsOf(git: Git, dir: string): Promise<Checkout[]> {
  const blocks = (await git(requireGitRoot(dir), ['worktree', 'list', '--porcelain'])).trim().split('\n\n');
  return blocks.map((block) => {
    const field = (name: string): string | undefined => new RegExp(`^${name}(.*)$`, 'm').exec(block)?.[1];
    return {
      dir: resolve(field('worktree ') ?? ''),
      head: field('HEAD ') ?? '',
      branch: field('branch refs/heads/'),
      isLocked: field('locked') !== undefined,
    };
  });
}
