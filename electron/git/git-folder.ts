// Finds a checkout's top and its .git folder by their files, with no process started.
import { readFile, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { exists } from '../system/files/files';

/** In a worktree or a submodule, `.git` is a file that names the real folder. */
export async function hasGitFile(root: string): Promise<boolean> {
  return Boolean((await stat(join(root, '.git')).catch(() => undefined))?.isFile());
}

/** The top of the checkout that holds a folder. */
export async function gitRootOf(dir: string): Promise<string | undefined> {
  // An empty .git, such as a sandbox leaves, makes no repository.
  if ((await exists(join(dir, '.git', 'HEAD'))) || (await hasGitFile(dir))) return dir;
  return dirname(dir) === dir ? undefined : gitRootOf(dirname(dir));
}

export async function gitFolderOf(root: string): Promise<string> {
  const text = await readFile(join(root, '.git'), 'utf8').catch(() => '');
  return resolve(root, /^gitdir: (.+)$/m.exec(text)?.[1]?.trim() ?? '.git');
}

/** Names a repository, the same from each of its checkouts: by its own checkout, or by its folder if it is bare. */
export function repositoryOf({ commonDir }: { commonDir: string }): string {
  return basename(commonDir) === '.git' ? dirname(commonDir) : commonDir;
}

export async function commonDirOf(root: string): Promise<string> {
  const gitFolder = await gitFolderOf(root);
  return resolve(gitFolder, (await readFile(join(gitFolder, 'commondir'), 'utf8').catch(() => '')).trim());
}
