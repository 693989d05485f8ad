import { EventEmitter } from 'node:events';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { exists } from '../system/files/files';
import { watchPath } from '../system/files/watch';
import { coalesce } from '../system/scheduling';
import { gitFolderOf, gitRootOf } from './git-folder';

/** Asks git for the branch of a checkout, or for its commit if it is on none. */
type AskForBranch = (root: string) => Promise<string | undefined>;

async function readBranch(gitFolder: string): Promise<string | undefined> {
  const head = (await readFile(join(gitFolder, 'HEAD'), 'utf8').catch(() => '')).trim();
  return /^ref: refs\/heads\/(.+)$/.exec(head)?.[1] ?? /^[0-9a-f]{7}(?=[0-9a-f]{33,}$)/.exec(head)?.[0];
}

/** Follows one folder's branch by its files. Git is started only for the reftable format, whose files we cannot read. */
class FollowedBranch {
  name: string | undefined;
  private stops: (() => void)[] = [];
  private watched = '';
  private isDisposed = false;

  constructor(
    private readonly dir: string,
    private readonly events: BranchWatcher,
    private readonly ask: AskForBranch,
  ) {}

  dispose(): void {
    this.isDisposed = true;
    this.stopWatching();
  }

  private stopWatching(): void {
    for (const stop of this.stops) stop();
  }

  readonly look: () => Promise<void> = coalesce(async () => {
    const root = await gitRootOf(this.dir);
    const gitFolder = root && (await gitFolderOf(root));
    const tables = gitFolder && (await exists(join(gitFolder, 'reftable'))) ? join(gitFolder, 'reftable') : undefined;
    if (this.isDisposed) return;
    const onChange = (name?: string): void => {
      const mayHaveMoved = name === 'HEAD' || name === 'tables.list';
      if (!name || mayHaveMoved) void this.look();
      if (mayHaveMoved || name === 'index') this.events.emit('git-ran', this.dir);
    };
    const paths = [gitFolder ?? join(this.dir, '.git'), ...(tables ? [tables] : [])];
    if (paths.join() !== this.watched) {
      this.stopWatching();
      [this.stops, this.watched] = [paths.map((path) => watchPath(path, onChange)), paths.join()];
    }
    const name = root && gitFolder && (await (tables ? this.ask(root).catch(() => undefined) : readBranch(gitFolder)));
    if (name === this.name) return;
    this.name = name;
    this.events.emit('change', this.dir);
  });
}

/** Follows the branches of some folders, and says when a commit, a checkout or the like may have happened in one. */
export class BranchWatcher extends EventEmitter<{ change: [dir: string]; 'git-ran': [dir: string] }> {
  private readonly followed = new Map<string, FollowedBranch>();

  constructor(private readonly ask: AskForBranch) {
    super();
  }

  of(dir: string): string | undefined {
    return this.followed.get(dir)?.name;
  }

  /** Resolves once the new ones have been read. */
  async follow(dirs: string[]): Promise<void> {
    for (const [dir, branch] of this.followed) if (!dirs.includes(dir) && this.followed.delete(dir)) branch.dispose();
    const added = [...new Set(dirs)].filter((dir) => !this.followed.has(dir));
    for (const dir of added) this.followed.set(dir, new FollowedBranch(dir, this, this.ask));
    await Promise.all(added.map((dir) => this.followed.get(dir)?.look()));
  }
}
