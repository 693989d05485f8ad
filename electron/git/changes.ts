import { existsSync } from 'node:fs';
import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Git } from './git';
import { checkoutsOf, requireGitRoot } from './git';

/** A worktree's changes are all since it left the main checkout's branch; any other's are those not yet committed. */
async function baseOf(git: Git, root: string): Promise<string> {
  const [main] = await checkoutsOf(git, root);
  const fork = main && main.dir !== root ? git(root, ['merge-base', 'HEAD', main.head]) : Promise.reject();
  const base = await fork
    .catch(() => git(root, ['rev-parse', '--verify', 'HEAD']))
    .catch(() => git(root, ['hash-object', '-t', 'tree', '--stdin']));
  return base.trim();
}

/** The diff of the checkout that holds `dir`, with untracked files. The user's own index is not touched. */
export async function changesIn(git: Git, dir: string): Promise<string> {
  const root = requireGitRoot(dir);
  const scratch = await mkdtemp(join(tmpdir(), 'recto-review-'));
  try {
    const variables = { GIT_INDEX_FILE: join(scratch, 'index') };
    const index = resolve(root, (await git(root, ['rev-parse', '--git-path', 'index'])).trim());
    // With its time, by which git knows which entries it must not trust.
    if (existsSync(index)) await cp(index, variables.GIT_INDEX_FILE, { preserveTimestamps: true });
    // It fails on a nested repository with no commit, after adding the rest.
    await git(root, ['add', '--intent-to-add', '--ignore-errors', '.'], variables).catch(() => {});
    const plain = [
      '--no-color',
      '--no-ext-diff',
      '--no-textconv',
      '--find-renames',
      '--src-prefix=a/',
      '--dst-prefix=b/',
    ];
    return await git(root, ['diff', ...plain, await baseOf(git, root), '--'], variables);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
