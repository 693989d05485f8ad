// Finds a checkout's top and its .git folder by their files, with no process started.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

/** The top of the checkout that holds a folder. */
export function gitRootOf(dir: string): string | undefined {
  // An empty .git, such as a sandbox leaves, makes no repository.
  const git = join(dir, '.git');
  if (existsSync(git) && (existsSync(join(git, 'HEAD')) || statSync(git, { throwIfNoEntry: false })?.isFile()))
    return dir;
  return dirname(dir) === dir ? undefined : gitRootOf(dirname(dir));
}

/** In a worktree or a submodule, `.git` is a file that names the real folder. */
export function gitFolderOf(root: string): string {
  try {
    return resolve(root, /^gitdir: (.+)$/m.exec(readFileSync(join(root, '.git'), 'utf8'))?.[1]?.trim() ?? '.git');
  } catch {
    return join(root, '.git');
  }
}
