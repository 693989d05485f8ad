// The folder in which one repository's snapshots are kept. This is the only file in git/ that writes anything.
import { createHash } from 'node:crypto';
import { cp, mkdir, readdir, readFile, rm, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { inflate } from 'node:zlib';
import type { z } from 'zod';
import { writeJson } from '../system/files/atomic-file';
import { readJson } from '../system/files/files';
import { uniqueName } from '../system/files/unique-name';
import { remembering } from '../system/scheduling';

/** A younger object may be part of a snapshot that is on screen, or that is still being written. */
const SPARED_MS = 600_000;
const RESULTS_KEPT = 4000;

function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}

async function isIntact(path: string, id: string): Promise<boolean> {
  const content = await promisify(inflate)(await readFile(path)).catch(() => Buffer.alloc(0));
  const hash = createHash(id.length === 40 ? 'sha1' : 'sha256');
  return hash.update(content).digest('hex') === id;
}

export class SnapshotStore {
  readonly folder: string;
  /** Rises whenever objects may have been removed, so that nothing goes on relying on them. */
  edition = 0;
  private readonly results = remembering<unknown>(RESULTS_KEPT);
  private readonly latestResults = new Map<string, { key: string; result: Promise<unknown> }>();
  private dropping: Promise<boolean> | undefined;

  constructor(parent: string, commonDir: string) {
    this.folder = join(parent, digestOf(commonDir));
  }

  /** Makes the folder if it is not there, as when the user has deleted the cache. */
  async prepare(): Promise<void> {
    if (await mkdir(this.folder, { recursive: true, mode: 0o700 })) this.edition++;
  }

  /** For a small result that names objects in this store. */
  remember<T>(key: unknown[], task: () => Promise<T>): Promise<T> {
    return this.results([this.edition, ...key], task) as Promise<T>;
  }

  /** For a large result, of which only the latest for each `subject` is kept. */
  rememberLatest<T>(subject: string, parts: unknown[], task: () => Promise<T>): Promise<T> {
    const key = JSON.stringify([this.edition, ...parts]);
    const known = this.latestResults.get(subject);
    if (known?.key === key) return known.result as Promise<T>;
    const result = task();
    this.latestResults.set(subject, { key, result });
    result.catch(() => this.latestResults.delete(subject));
    return result;
  }

  /** Gives the path for an index of our own, which starts as a copy of `source` if there is one. */
  async newIndex(source?: string): Promise<string> {
    const path = join(this.folder, `index-${uniqueName(12)}`);
    // With its time, by which git knows which entries it must not trust.
    if (source) await cp(source, path, { preserveTimestamps: true });
    return path;
  }

  removeIndex(path: string): Promise<void> {
    return rm(path, { force: true });
  }

  /** Small files of notes are kept here too, each on one subject. `sweepObjects` knows one by this id. */
  notesIdOf(subject: string): string {
    return `notes${digestOf(subject)}`;
  }

  readNotes<T>(subject: string, schema: z.ZodType<T>): Promise<T | undefined> {
    return readJson(join(this.folder, 'notes', digestOf(subject)), schema);
  }

  writeNotes(subject: string, notes: unknown): Promise<void> {
    return writeJson(join(this.folder, 'notes', digestOf(subject)), notes, { durable: false });
  }

  /** Removes the objects that cannot be read, so that git writes them again. Gives whether there were any. */
  dropDamaged(): Promise<boolean> {
    // Several commands may meet the same object at once, and each must hear that it was ours.
    this.dropping ??= this.dropUnreadable().finally(() => {
      setTimeout(() => {
        this.dropping = undefined;
      }, 1000).unref();
    });
    return this.dropping;
  }

  private async dropUnreadable(): Promise<boolean> {
    let hasDropped = false;
    for (const { id, path } of await filesIn(this.folder)) {
      if (!/^[0-9a-f]{40,}$/.test(id) || (await isIntact(path, id))) continue;
      await rm(path, { force: true });
      hasDropped = true;
    }
    this.edition++;
    return hasDropped;
  }
}

async function filesIn(folder: string): Promise<{ id: string; path: string }[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  return entries
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => ({ id: basename(parentPath) + name, path: join(parentPath, name) }));
}

/** Removes the objects that are not `kept`, and gives the size of the rest. `git prune` would also tidy the repository. */
export async function sweepObjects(folder: string, kept: Set<string>): Promise<number> {
  let bytes = 0;
  for (const { id, path } of await filesIn(folder)) {
    const stats = await stat(path).catch(() => undefined);
    if (!stats) continue;
    if (kept.has(id) || Date.now() - stats.mtimeMs < SPARED_MS) bytes += stats.size;
    else await rm(path, { force: true });
  }
  return bytes;
}
