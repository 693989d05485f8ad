import { createHash } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { existsSync, type Stats } from 'node:fs';
import { cp, mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { uniqueName } from '../system/files/unique-name';
import type { Environment } from '../system/processes/environment';
import { TaskQueue } from '../system/scheduling';
import { type Checkout, openCheckout } from './checkout';
import { type DirtyFile, dirtyFilesOf, isLeftUnread, isOwnWorktree, statsOf } from './dirty-files';
import { asFields, pathOf } from './names';
import { SUBMODULE_MODE, standInFor } from './stand-in';

/** Some file systems keep times to two seconds, so a file that is younger may change again unseen. */
const SETTLED_MS = 2000;

export interface Snapshot {
  /** The working tree, as a git tree. */
  tree: string;
  /** When the youngest of its uncommitted files was last written. */
  changedAt: number;
}

/** A checkout's last snapshot, from which the next needs to read only what has been written since. */
interface Latest extends Snapshot {
  /** The index that it was written from, and the stamp of the user's own that this began as. */
  index: string;
  userIndex: string;
  /** By name. A file that may have changed unseen has an empty one. */
  stamps: Map<string, string>;
}

function stampOf(stats: Stats | undefined): string {
  return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : 'gone';
}

/** Records working trees in a folder of our own, which borrows the repository's objects and adds none to it. */
export class Snapshots extends EventEmitter<{ written: [] }> {
  private readonly latest = new Map<string, Latest>();
  private readonly queues = new Map<string, TaskQueue>();

  constructor(
    readonly folder: string,
    private readonly userEnv: () => Promise<Environment>,
  ) {
    super();
  }

  /** A checkout whose `look` also knows its snapshots. */
  async open(dir: string, env?: Environment): Promise<Checkout> {
    const checkout = await openCheckout(env ?? (await this.userEnv()), dir);
    const objects = this.folderOf(checkout);
    await mkdir(objects, { recursive: true, mode: 0o700 });
    const look = checkout.look.withVariables({
      GIT_OBJECT_DIRECTORY: objects,
      // Quoted, because a colon would end it.
      GIT_ALTERNATE_OBJECT_DIRECTORIES: `"${join(checkout.commonDir, 'objects').replace(/["\\]/g, '\\$&')}"`,
    });
    return { ...checkout, look };
  }

  folderOf({ commonDir }: Checkout): string {
    return join(this.folder, createHash('sha256').update(commonDir).digest('hex').slice(0, 16));
  }

  async take(checkout: Checkout): Promise<Snapshot> {
    const [index, files] = await Promise.all([statsOf(checkout.gitDir, 'index'), dirtyFilesOf(checkout)]);
    const queue = this.queues.get(checkout.root) ?? new TaskQueue();
    this.queues.set(checkout.root, queue);
    return queue.run(() => this.record(checkout, index, files));
  }

  /** The next snapshots start afresh, as they must when objects are swept away. */
  forget(): void {
    this.latest.clear();
  }

  private async record(checkout: Checkout, index: Stats | undefined, files: DirtyFile[]): Promise<Snapshot> {
    const { root, gitDir } = checkout;
    const known = this.latest.get(root);
    const latest = known?.userIndex === stampOf(index) && existsSync(known.index) ? known : undefined;
    const listed = new Set(files.map(({ name }) => name));
    const due = [
      // An untracked file that has gone, or that git now ignores.
      ...[...(latest?.stamps.keys() ?? [])].filter((name) => !listed.has(name)).map((name) => ({ name })),
      ...files.filter(({ name, stats }) => latest?.stamps.get(name) !== stampOf(stats)),
    ];
    if (latest && due.length === 0) return latest;

    const copy = join(this.folderOf(checkout), `index-${uniqueName(12)}`);
    const began = Date.now();
    try {
      // With its time, by which git knows which entries it must not trust.
      if (latest || index) await cp(latest?.index ?? join(gitDir, 'index'), copy, { preserveTimestamps: true });
      const tree = await writeTree(checkout, copy, due);
      // Only now, so that it also tells of a file that was written meanwhile.
      const now = await Promise.all(files.map(({ name }) => statsOf(root, name)));
      const changedAt = now.reduce(
        (time, stats) => Math.max(time, stats?.isDirectory() ? 0 : (stats?.ctimeMs ?? 0)),
        0,
      );
      // A commit in a nested repository changes nothing in its folder's own entry.
      const isSettled = (stats: Stats | undefined): boolean =>
        !stats || (!stats.isDirectory() && began - stats.ctimeMs > SETTLED_MS);
      const stamps = new Map(files.map(({ name, stats }) => [name, isSettled(stats) ? stampOf(stats) : '']));
      this.latest.set(root, { tree, changedAt, stamps, index: copy, userIndex: stampOf(index) });
      this.emit('written');
      return { tree, changedAt };
    } catch (error) {
      this.latest.delete(root);
      await rm(copy, { force: true });
      throw error;
    } finally {
      if (known) await rm(known.index, { force: true });
    }
  }
}

async function writeTree(checkout: Checkout, index: string, files: DirtyFile[]): Promise<string> {
  const git = checkout.look.withVariables({ GIT_INDEX_FILE: index });
  const entries = await Promise.all(files.map((file) => entryFor(checkout, file)));
  const given = entries.flatMap((entry) => entry || []);
  const read = files.flatMap(({ name }, at) => (entries[at] === undefined ? name : []));
  if (given.length > 0)
    await git.bytes(['update-index', '--replace', '-z', '--index-info'], { input: asFields(given) });
  if (read.length > 0)
    await git.bytes(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { input: asFields(read) });
  return git.text(['write-tree', '--missing-ok']);
}

/** The index entry for a file that git is not to read; empty for one that is left out. */
async function entryFor(checkout: Checkout, file: DirtyFile): Promise<string | undefined> {
  const { root, look, emptyTree } = checkout;
  const { name, stats } = file;
  if (!stats) return `0 ${emptyTree}\t${name.replace(/\/$/, '')}`;
  if (await isLeftUnread(root, file)) return `${SUBMODULE_MODE} ${standInFor(stats, emptyTree.length)}\t${name}`;
  if (!name.endsWith('/')) return undefined;
  const head =
    !(await isOwnWorktree(checkout, name)) &&
    (await look.in(join(root, pathOf(name))).ask(['rev-parse', '--verify', 'HEAD']));
  return head ? `${SUBMODULE_MODE} ${head}\t${name.slice(0, -1)}` : '';
}

/** False once our sweep, or the repository's own `gc`, has taken it. */
export async function isKept({ look }: Checkout, tree: string): Promise<boolean> {
  return (await look.run(['cat-file', '-e', tree])).code === 0;
}
