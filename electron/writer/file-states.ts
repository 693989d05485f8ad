// What is at a name in a checkout, exactly: no filter or line-end rule has a say, and no link is followed.
import { createReadStream, type Stats } from 'node:fs';
import { readdir, readFile, readlink } from 'node:fs/promises';
import { posix } from 'node:path';
import { Refusal } from '@shared/errors';
import pLimit from 'p-limit';
import { z } from 'zod';
import { permissionsOf, statsOf } from '../git/file-stats';
import { fileAt, foldersOf, pathOf } from '../git/names';
import { digestOfFile } from '../system/files/digest';
import { digestOf, Kept, type KeptBytes } from './kept-bytes';

const READ_WHOLE_BYTES = 1 << 20;
const FILES_AT_ONCE = 16;

/** A link's `target` is bytes, as a name is. Where a state is undefined, nothing is there. */
export const FileState = z.discriminatedUnion('type', [
  Kept.extend({ type: z.literal('file'), mode: z.int() }),
  z.object({ type: z.literal('link'), target: z.string() }),
  z.object({ type: z.literal('folder'), mode: z.int() }),
]);
export type FileState = z.infer<typeof FileState>;

/** What one write did to one name. */
export const Step = z.object({ name: z.string(), before: FileState.optional(), after: FileState.optional() });
export type Step = z.infer<typeof Step>;

export function refuse(name: string, reason: string): never {
  throw new Refusal(`${pathOf(name)} ${reason}, so nothing was changed.`);
}

/** Permissions do not count. */
export function hasSameContent(a: FileState | undefined, b: FileState | undefined): boolean {
  if (a?.type === 'file') return b?.type === 'file' && a.digest === b.digest;
  if (a?.type === 'link') return b?.type === 'link' && a.target === b.target;
  return a?.type === b?.type;
}

export function isSameState(a: FileState | undefined, b: FileState | undefined): boolean {
  return hasSameContent(a, b) && (a?.type !== 'file' || (b?.type === 'file' && a.mode === b.mode));
}

/** The permissions that a new file or folder gets by the user's umask. */
export function usualMode(isProgramOrFolder: boolean): number {
  return (isProgramOrFolder ? 0o777 : 0o666) & ~process.umask();
}

export function byName(a: { name: string }, b: { name: string }): number {
  return a.name < b.name ? -1 : 1;
}

/** Works on several files at once. If one fails it waits for the rest, so that none is still at work during a rollback. */
export async function forEachFile<T, Result>(items: T[], work: (item: T) => Promise<Result>): Promise<Result[]> {
  const limit = pLimit(FILES_AT_ONCE);
  const all = await Promise.allSettled(items.map((item) => limit(() => work(item))));
  return all.map((each) => {
    if (each.status === 'rejected') throw each.reason;
    return each.value;
  });
}

/** One look at the files under `root`. It remembers what it has found of their folders. */
export class Survey {
  private readonly folders = new Map<string, Promise<Stats | undefined>>();

  constructor(readonly root: string) {}

  /** Undefined also for a name that could be reached only through a link. */
  async statsOf(name: string): Promise<Stats | undefined> {
    for (const folder of foldersOf(name)) {
      const stats = this.folders.get(folder) ?? statsOf(this.root, folder);
      this.folders.set(folder, stats);
      if (!(await stats)?.isDirectory()) return undefined;
    }
    const stats = await statsOf(this.root, name);
    return stats && process.platform !== 'linux' && (await this.isInAnotherCase(name)) ? undefined : stats;
  }

  /** With `kept`, a file's bytes are copied there. Without it, the state's `at` means nothing. */
  async stateOf(name: string, kept?: KeptBytes): Promise<FileState | undefined> {
    const stats = await this.statsOf(name);
    if (!stats) return undefined;
    const [path, mode] = [fileAt(this.root, name), permissionsOf(stats)];
    if (stats.isDirectory()) return { type: 'folder', mode };
    if (stats.isSymbolicLink()) return { type: 'link', target: await readlink(path, 'latin1') };
    if (!stats.isFile()) refuse(name, 'is not a plain file');
    const bytes = stats.size <= READ_WHOLE_BYTES ? await readFile(path) : undefined;
    if (kept) return { type: 'file', mode, ...(await kept.add(bytes ?? createReadStream(path))) };
    return { type: 'file', mode, at: 0, size: stats.size, digest: bytes ? digestOf(bytes) : await digestOfFile(path) };
  }

  namesIn(folder: string): Promise<string[]> {
    return readdir(fileAt(this.root, folder), 'latin1').then((names) => names.map((name) => posix.join(folder, name)));
  }

  /** On macOS and Windows, "readme" also finds "README". */
  private async isInAnotherCase(name: string): Promise<boolean> {
    const beside = await this.namesIn(posix.dirname(name));
    return !beside.includes(name) && beside.some((each) => each.toLowerCase() === name.toLowerCase());
  }
}
