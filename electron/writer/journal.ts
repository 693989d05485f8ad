// The writer's own store: a folder for each write, with its record and the bytes that it keeps.
import { existsSync } from 'node:fs';
import { mkdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '@shared/errors';
import { ObjectId } from '@shared/ids';
import { DAY_MS, LIMITS } from '@shared/limits';
import { WriteKind } from '@shared/writes';
import { z } from 'zod';
import { listFolder } from '../system/files/files';
import { renamePatiently } from '../system/files/rename';
import { readStored, writeStored } from '../system/files/stored-file';
import { uniqueName } from '../system/files/unique-name';
import { ProcessIdentity } from '../system/processes/identity';
import { Step } from './file-states';
import { removeFolder } from './folders';
import { Kept, KeptBytes } from './kept-bytes';

const RemovedWorktree = z.object({
  dir: z.string(),
  /** The worktree's folder in `.git/worktrees`. */
  gitDir: z.string(),
  head: z.string(),
  branch: z.string().optional(),
});

const WriteRecord = z.looseObject({
  kind: WriteKind,
  /** For a revert, what was reverted; for a commit, its subject; and so on. */
  subject: z.string(),
  at: z.number(),
  /** The checkout, or the folder, that it wrote in. */
  root: z.string(),
  /** The repository's `.git` folder, for a write that changes it. */
  commonDir: z.string().optional(),
  /** The first write of those that undo and redo each other. That one has none. */
  reverses: z.string().optional(),
  isUndo: z.boolean().optional(),
  /** The write failed and could not be rolled back whole, because something else had written there meanwhile. */
  isCutShort: z.boolean().optional(),
  /** Changes no longer offers to undo it. */
  isDismissed: z.boolean().optional(),
  /** Names the revert of Recto 0.2.0 that it was copied from. */
  adoptedFrom: z.string().optional(),
  steps: z.array(Step).default([]),
  /** A branch, or a detached HEAD, that it moves. Before a repository's first commit there is no `from`. */
  move: z.object({ ref: z.string(), from: ObjectId.optional(), to: ObjectId.optional() }).optional(),
  /** Git's index file as it was, and a digest of the entries that the write left in it. */
  index: z.object({ before: Kept.extend({ mtimeMs: z.number() }).optional(), after: z.string() }).optional(),
  /** The versions of files that only git's index held. */
  staged: z.array(Kept.extend({ name: z.string() })).default([]),
  /** A git pack of the commits that it left on no branch. */
  commits: Kept.optional(),
  /** For a commit of only some files: the tree that was staged for it. */
  partialTree: ObjectId.optional(),
  /** For the commit of a merge: MERGE_HEAD and the like, by name. */
  mergeFiles: z.array(z.tuple([z.string(), z.string()])).default([]),
  /** For a merge: the commit that is merged, the tree that git should make, and a pack of what only that tree has. */
  merge: z
    .object({
      branch: z.string(),
      commit: ObjectId,
      tree: ObjectId,
      pack: Kept.optional(),
      isInOwnWorktree: z.boolean(),
      /** For a rebase: the last of the replayed commits, which is merged in the place of `commit`. */
      rebased: ObjectId.optional(),
      /** For a squash: its commit's parent and subject, and whether git has said that it made it. */
      squash: z.object({ onto: ObjectId, subject: z.string(), isCommitted: z.boolean().optional() }).optional(),
    })
    .optional(),
  /** It only has a worktree in which git makes commits, and is discarded with that. */
  isScratch: z.boolean().optional(),
  /** The git that is doing the work, which outlives a crash of ours. */
  process: ProcessIdentity.optional(),
  removal: z
    .object({
      /** The one that was named, then those inside it. */
      worktrees: z.array(RemovedWorktree),
      /** The settings of its branch, if that is deleted with it. */
      branchSettings: z.array(z.tuple([z.string(), z.string()])).optional(),
      bytes: z.number(),
      isInTrash: z.boolean(),
      /** What the caller wants back with it. */
      note: z.unknown().optional(),
    })
    .optional(),
});
export type WriteRecord = z.infer<typeof WriteRecord>;
export type NewRecord = Omit<z.input<typeof WriteRecord>, 'at'> & Pick<WriteRecord, 'kind' | 'subject' | 'root'>;

const FORMAT = { version: 1, schema: WriteRecord };

/**
 * The record's file is named after its phase, since a rename works even on a full disk.
 * `begun`: the next start must find out how far it got. `made`: only tidying is left.
 */
const PHASES = ['begun', 'made', 'done'] as const;
type Phase = (typeof PHASES)[number];

export class Entry {
  readonly kept: KeptBytes;
  /** Undefined until it is begun, and once it is discarded. */
  phase: Phase | undefined;

  constructor(
    readonly id: string,
    private readonly folder: string,
    public record: WriteRecord,
  ) {
    this.kept = new KeptBytes(this.path('kept'));
  }

  path(...names: string[]): string {
    return join(this.folder, ...names);
  }

  /** Resolves once the record, and all the bytes kept so far, are safe on disk. */
  async save(change: Partial<WriteRecord> = {}, phase: Phase = this.phase ?? 'begun'): Promise<void> {
    const record = { ...this.record, ...change };
    await this.kept.close();
    await writeStored(this.path(`${phase}.json`), FORMAT, record);
    [this.record, this.phase] = [record, phase];
  }

  async advance(phase: Phase): Promise<void> {
    if (phase !== this.phase) await renamePatiently(this.path(`${this.phase}.json`), this.path(`${phase}.json`));
    this.phase = phase;
  }

  async discard(): Promise<void> {
    await this.kept.close().catch(() => {});
    // The record first, so that a crash never leaves one whose bytes have gone.
    await rm(this.path(`${this.phase ?? 'begun'}.json`), { force: true });
    this.phase = undefined;
    await removeFolder(this.folder);
  }
}

export class Journal {
  private readonly entries = new Map<string, Promise<Entry | undefined>>();
  private lastTime = 0;

  constructor(
    private readonly folder: string,
    private readonly warn: (message: string) => void,
  ) {}

  /** The new entry is in the journal once it has been saved. */
  async create(given: NewRecord & { at?: number }): Promise<Entry> {
    this.lastTime = Math.max(Date.now(), this.lastTime + 1);
    const record = WriteRecord.parse({ at: this.lastTime, ...given });
    const id = `${record.at}-${uniqueName(6)}`;
    const entry = new Entry(id, join(this.folder, id), record);
    this.entries.set(id, Promise.resolve(entry));
    await mkdir(entry.path(), { recursive: true, mode: 0o700 });
    return entry;
  }

  /** The oldest first. The folder is read each time, since `recto workspace import` writes there too. */
  async all(): Promise<Entry[]> {
    const found: Entry[] = [];
    for (const id of await listFolder(this.folder)) {
      const reading = this.entries.get(id) ?? this.read(id);
      this.entries.set(id, reading);
      const entry = await reading;
      if (entry?.phase) found.push(entry);
    }
    return found.sort((a, b) => a.record.at - b.record.at);
  }

  /** Removes the folders that a crash left before their record was written, and old ones whose record is damaged. */
  async removeStrays(): Promise<void> {
    const known = new Set((await this.all()).map(({ id }) => id));
    for (const id of (await listFolder(this.folder)).filter((each) => !known.has(each))) {
      const folder = join(this.folder, id);
      const hasRecord = (await listFolder(folder)).some((name) => name.includes('.json'));
      const days = (Date.now() - (await stat(folder)).mtimeMs) / DAY_MS;
      if (days > (hasRecord ? LIMITS.keptDays : 1)) await removeFolder(folder);
    }
  }

  private async read(id: string): Promise<Entry | undefined> {
    const folder = join(this.folder, id);
    const phase = PHASES.find((each) => existsSync(join(folder, `${each}.json`)));
    // Another process may be about to write it.
    if (!phase) return void setImmediate(() => this.entries.delete(id));
    const record = await readStored(join(folder, `${phase}.json`), FORMAT, this.warn).catch((error: unknown) =>
      this.warn(messageOf(error)),
    );
    if (!record) return undefined;
    this.lastTime = Math.max(this.lastTime, record.at);
    return Object.assign(new Entry(id, folder, record), { phase });
  }
}

export function expiryOf({ record }: Entry): number {
  return record.at + LIMITS.keptDays * DAY_MS;
}
