import { readFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { gitRootOf } from './git-folder';

/** Where Recto puts a task's worktree: `<repository>.worktrees/<branch>`. */
const TASK_FOLDER = /^(.*[^\\/])\.worktrees[\\/][^\\/]+(.*)$/;

function mainCheckoutOf(worktree: string): string | undefined {
  try {
    const own = resolve(worktree, readFileSync(join(worktree, '.git'), 'utf8').replace('gitdir:', '').trim());
    const common = resolve(own, readFileSync(join(own, 'commondir'), 'utf8').trim());
    return basename(common).startsWith('.') ? dirname(common) : common;
  } catch {
    // A main checkout has a folder for its .git, and a submodule has no commondir.
    return undefined;
  }
}

/** For a folder in a linked worktree, the same folder in the main checkout. It starts no process. */
export async function folderInMainCheckout(dir: string): Promise<string | undefined> {
  const root = await gitRootOf(dir);
  const main = root && mainCheckoutOf(root);
  if (main) return join(main, relative(root, dir));
  // A finished task's worktree is removed, and then only its path says whose it was.
  return TASK_FOLDER.test(dir) ? dir.replace(TASK_FOLDER, '$1$2') : undefined;
}
