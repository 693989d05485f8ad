import { EventEmitter } from 'node:events';
import { existsSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { watchPath } from '../system/files/watch';
import { coalesce } from '../system/scheduling';

/** The top of the checkout that holds a folder. */
export function gitRootOf(dir: string): string | undefined {
  // An empty .git, such as a sandbox leaves, makes no repository.
  const git = join(dir, '.git');
  if (existsSync(git) && (existsSync(join(git, 'HEAD')) || statSync(git, { throwIfNoEntry: false })?.isFile()))
    return dir;
  return dirname(dir) === dir ? undefined : gitRootOf(dirname(dir));
}

async function gitFolderOf(dir: string): Promise<string | undefined> {
  const root = gitRootOf(dir);
  // A worktree or a submodule has a file that names the real one.
  const named = root && /^gitdir: (.+)$/m.exec(await readFile(join(root, '.git'), 'utf8').catch(() => ''))?.[1];
  return root && resolve(root, named?.trim() ?? '.git');
}

async function readBranch(gitFolder: string): Promise<string | undefined> {
  const head = (await readFile(join(gitFolder, 'HEAD'), 'utf8').catch(() => '')).trim();
  // With the reftable format, HEAD names a placeholder.
  return /^ref: refs\/heads\/(?!\.invalid$)(.+)$/.exec(head)?.[1] ?? /^[0-9a-f]{7}(?=[0-9a-f]{33,}$)/.exec(head)?.[0];
}

/** Follows the branch of one folder at a time, by its files: no process is started. */
export class BranchWatcher extends EventEmitter<{ change: [] }> {
  branch: string | undefined;
  private dir: string | undefined;
  private stopWatching: (() => void) | undefined;

  follow(dir: string | undefined): void {
    if (dir === this.dir) return;
    this.dir = dir;
    this.branch = undefined;
    void this.look();
  }

  private readonly look = coalesce(async () => {
    const { dir } = this;
    const gitFolder = dir && (await gitFolderOf(dir));
    this.stopWatching?.();
    this.stopWatching = dir
      ? watchPath(gitFolder || join(dir, '.git'), (name) => (!name || name === 'HEAD') && void this.look())
      : undefined;
    const branch = gitFolder ? await readBranch(gitFolder) : undefined;
    if (dir !== this.dir || branch === this.branch) return;
    this.branch = branch;
    this.emit('change');
  });
}
