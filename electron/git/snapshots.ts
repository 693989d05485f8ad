import { EventEmitter } from 'node:events';
import type { Stats } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { exists } from '../system/files/files';
import type { Environment } from '../system/processes/environment';
import { TaskQueue } from '../system/scheduling';
import { CHECKOUTS_AT_ONCE, type Checkout, openCheckout } from './checkout';
import { dirtyFilesOf, isLeftUnread, isOwnWorktree } from './dirty-files';
import { DamagedSnapshot } from './failures';
import { type DirtyFile, stampOf, statsOf } from './file-stats';
import { indexStampOf } from './index-entries';
import { asFields, pathOf } from './names';
import { asCommit, asIndexInfo, editTree, type TreeEntry } from './objects';
import { SnapshotStore } from './snapshot-store';
import { SUBMODULE_MODE, standInFor } from './stand-in';

/** Some file systems keep times to two seconds, so a file that is younger may change again unseen. */
const SETTLED_MS = 2000;

export interface Snapshot {
  /** The working tree, as a git tree. A submodule with edits is a commit of our own, on top of its real one. */
  tree: string;
  /** The same without the edits inside submodules, which is what a commit here would hold. */
  outerTree: string;
  /** When the youngest of its uncommitted files was last written. */
  changedAt: number;
  /** The files that differ from git's index. */
  files: DirtyFile[];
  submodules: { name: string; checkout: Checkout; snapshot: Snapshot }[];
}

/** A checkout's last snapshot, from which the next needs to read only what has been written since. */
interface Latest {
  tree: string;
  changedAt: number;
  /** The index that it was written from. */
  index: string;
  /** The stamp of the user's own index, and the store's edition. */
  basis: string;
  /** By name. A file that may have changed unseen has an empty stamp. */
  files: Map<string, { stamp: string; isTracked?: boolean }>;
}

/** Runs `work` once more if it met a damaged snapshot, which is gone by then. */
export function despiteDamage<T>(work: () => Promise<T>): Promise<T> {
  return work().catch((error: unknown) => {
    if (error instanceof DamagedSnapshot) return work();
    throw error;
  });
}

/** Records working trees in a folder of our own, which borrows the repository's objects and adds none to it. */
export class Snapshots extends EventEmitter<{ written: [] }> {
  private readonly stores = new Map<string, SnapshotStore>();
  private readonly tracks = new Map<string, { queue: TaskQueue; latest?: Latest }>();

  constructor(
    readonly folder: string,
    private readonly userEnv: () => Promise<Environment>,
  ) {
    super();
  }

  async open(dir: string, env?: Environment): Promise<Checkout> {
    return openCheckout(env ?? (await this.userEnv()), dir, async (commonDir) => {
      const store = this.stores.get(commonDir) ?? new SnapshotStore(this.folder, commonDir);
      this.stores.set(commonDir, store);
      await store.prepare();
      return store;
    });
  }

  take(checkout: Checkout): Promise<Snapshot> {
    return despiteDamage(async () => {
      const [outer, submodules] = await Promise.all([this.takeOuter(checkout), this.takeSubmodules(checkout)]);
      const edited = await Promise.all(submodules.map((each) => entryWithEdits(checkout, outer.tree, each)));
      return {
        tree: await editTree(checkout, outer.tree, edited.flat()),
        outerTree: outer.tree,
        changedAt: Math.max(outer.changedAt, ...submodules.map(({ snapshot }) => snapshot.changedAt)),
        files: outer.files,
        submodules,
      };
    });
  }

  /** The tree of the last snapshot, unless git's index has changed since. It does not look at the files. */
  async lastTreeOf(checkout: Checkout): Promise<string | undefined> {
    const { latest } = this.tracks.get(`${checkout.store.folder} ${checkout.root}`) ?? {};
    const isUsable =
      checkout.submodules.length === 0 && latest?.basis === basisOf(checkout, await indexStampOf(checkout));
    return isUsable ? latest.tree : undefined;
  }

  /** A filtered file can be told from an edited one only if it was seen untouched, so this should come before any edit. */
  async noteFilteredFiles(root: string): Promise<void> {
    const rules = await readFile(join(root, '.gitattributes'), 'latin1').catch(() => '');
    if (/\sfilter=(?!lfs\b)/.test(rules)) await this.take(await this.open(root));
  }

  /** The next snapshots start afresh, as they must when objects are swept away. */
  forget(): void {
    for (const store of this.stores.values()) store.edition++;
  }

  private takeSubmodules({ root, submodules, open }: Checkout): Promise<Snapshot['submodules']> {
    const own = submodules.filter(({ isNested }) => !isNested);
    return pLimit(CHECKOUTS_AT_ONCE).map(own, async ({ name }) => {
      const checkout = await open(join(root, pathOf(name)));
      return { name, checkout, snapshot: await this.take(checkout) };
    });
  }

  private async takeOuter(checkout: Checkout): Promise<Pick<Snapshot, 'tree' | 'changedAt' | 'files'>> {
    const { root, store } = checkout;
    const [userIndex, files] = await Promise.all([indexStampOf(checkout), dirtyFilesOf(checkout)]);
    const key = `${store.folder} ${root}`;
    const track = this.tracks.get(key) ?? { queue: new TaskQueue() };
    this.tracks.set(key, track);
    return track.queue.run(async () => {
      const known = track.latest;
      track.latest = undefined;
      try {
        track.latest = await record(checkout, userIndex, files, known);
      } finally {
        if (known && known !== track.latest) await store.removeIndex(known.index);
      }
      if (known !== track.latest) this.emit('written');
      return { tree: track.latest.tree, changedAt: track.latest.changedAt, files };
    });
  }
}

/** The entry for a submodule whose files differ from its commit. */
async function entryWithEdits(
  { look, store }: Checkout,
  outerTree: string,
  { name, checkout, snapshot }: Snapshot['submodules'][number],
): Promise<TreeEntry[]> {
  const { head, tree } = await store.remember(['submodule head', outerTree, name], async () => {
    const [mode, , id] = (await look.text(['ls-tree', outerTree, '--', pathOf(name)])).split(/\s/);
    return mode === SUBMODULE_MODE ? { head: id, tree: await look.ask(['rev-parse', `${id}^{tree}`]) } : {};
  });
  if (!head || !tree || tree === snapshot.tree) return [];
  return [{ name, version: { mode: SUBMODULE_MODE, id: await asCommit(checkout, snapshot.tree, [head]) } }];
}

function basisOf({ store }: Checkout, userIndex: string): string {
  return `${userIndex} ${store.edition}`;
}

async function record(checkout: Checkout, userIndex: string, files: DirtyFile[], known?: Latest): Promise<Latest> {
  const { root, gitDir, store } = checkout;
  const basis = basisOf(checkout, userIndex);
  const listed = new Set(files.map(({ name }) => name));
  const unlisted = [...(known?.files ?? [])].filter(([name]) => !listed.has(name));
  // A tracked file that is no longer listed is as the user's index has it again, so that index is the place to start.
  const canBuildOn =
    known?.basis === basis && (await exists(known.index)) && !unlisted.some(([, { isTracked }]) => isTracked);
  const latest = canBuildOn ? known : undefined;
  const due = [
    // An untracked file that has gone, or that git now ignores.
    ...(latest ? unlisted.map(([name]) => ({ name })) : []),
    ...files.filter(({ name, stats }) => latest?.files.get(name)?.stamp !== stampOf(stats)),
  ];
  if (latest && due.length === 0) return latest;

  const began = Date.now();
  const own = join(gitDir, 'index');
  const index = await store.newIndex(latest?.index ?? ((await exists(own)) ? own : undefined));
  const tree = await writeTree(checkout, index, due).catch(async (error: unknown) => {
    await store.removeIndex(index);
    throw error;
  });
  // Only now, so that it also tells of a file that was written meanwhile.
  const now = await Promise.all(files.map(({ name }) => statsOf(root, name)));
  const changedAt = now.reduce((time, stats) => Math.max(time, stats?.isDirectory() ? 0 : (stats?.ctimeMs ?? 0)), 0);
  // A commit in a nested repository changes nothing in its folder's own entry.
  const isSettled = (stats: Stats | undefined): boolean =>
    !stats || (!stats.isDirectory() && began - stats.ctimeMs > SETTLED_MS);
  const stamps = files.map(
    ({ name, stats, isTracked }) => [name, { stamp: isSettled(stats) ? stampOf(stats) : '', isTracked }] as const,
  );
  return { tree, changedAt, index, basis, files: new Map(stamps) };
}

async function writeTree(checkout: Checkout, index: string, files: DirtyFile[]): Promise<string> {
  const git = checkout.look.withVariables({ GIT_INDEX_FILE: index });
  const entries = await Promise.all(files.map((file) => entriesFor(checkout, file)));
  const given = entries.flatMap((each) => each ?? []);
  const read = files.flatMap(({ name }, at) => (entries[at] ? [] : name));
  if (given.length > 0)
    await git.bytes(['update-index', '--replace', '-z', '--index-info'], { input: asIndexInfo(checkout, given) });
  if (read.length > 0)
    await git.bytes(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { input: asFields(read) });
  return git.text(['write-tree', '--missing-ok']);
}

/** The index entry for a file that git is not to read, or none for one that is left out. Undefined if git reads it. */
async function entriesFor(checkout: Checkout, file: DirtyFile): Promise<TreeEntry[] | undefined> {
  const { root, look, emptyTree } = checkout;
  const { stats } = file;
  const name = file.name.replace(/\/$/, '');
  if (!stats) return [{ name }];
  if (await isLeftUnread(root, file))
    return [{ name, version: { mode: SUBMODULE_MODE, id: standInFor(stats, emptyTree.length) } }];
  if (name === file.name) return undefined;
  const id =
    !(await isOwnWorktree(checkout, name)) &&
    (await look.in(join(root, pathOf(name))).ask(['rev-parse', '--verify', 'HEAD']));
  return id ? [{ name, version: { mode: SUBMODULE_MODE, id } }] : [];
}
