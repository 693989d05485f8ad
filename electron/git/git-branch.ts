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

/** Follows one folder's branch by its files: no process is started. */
class FollowedBranch {
  name: string | undefined;
  private stopWatching: (() => void) | undefined;
  private isDisposed = false;

  constructor(
    private readonly dir: string,
    private readonly events: BranchWatcher,
  ) {}

  dispose(): void {
    this.isDisposed = true;
    this.stopWatching?.();
  }

  readonly look: () => Promise<void> = coalesce(async () => {
    const gitFolder = await gitFolderOf(this.dir);
    if (this.isDisposed) return;
    this.stopWatching?.();
    this.stopWatching = watchPath(gitFolder ?? join(this.dir, '.git'), (name) => {
      if (!name || name === 'HEAD') void this.look();
      if (name === 'HEAD' || name === 'index') this.events.emit('git-ran', this.dir);
    });
    const name = gitFolder && (await readBranch(gitFolder));
    if (name === this.name) return;
    this.name = name;
    this.events.emit('change');
  });
}

/** Follows the branches of some folders, and says when a commit, a checkout or the like may have happened in one. */
export class BranchWatcher extends EventEmitter<{ change: []; 'git-ran': [dir: string] }> {
  private readonly followed = new Map<string, FollowedBranch>();

  of(dir: string): string | undefined {
    return this.followed.get(dir)?.name;
  }

  /** Resolves once the new ones have been read. */
  async follow(dirs: string[]): Promise<void> {
    for (const [dir, branch] of this.followed) if (!dirs.includes(dir) && this.followed.delete(dir)) branch.dispose();
    const added = [...new Set(dirs)].filter((dir) => !this.followed.has(dir));
    for (const dir of added) this.followed.set(dir, new FollowedBranch(dir, this));
    await Promise.all(added.map((dir) => this.followed.get(dir)?.look()));
  }
}
