import { readdir, rm, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Checkout } from './checkout';

/** A younger object may be part of a snapshot that is on screen, or that is still being written. */
const SPARED_MS = 600_000;

/** The ids of all the objects that these snapshots are made of. */
export async function objectsOf({ look }: Checkout, trees: string[]): Promise<string[]> {
  const listing = ['rev-list', '--objects', '--no-object-names', '--ignore-missing', '--missing=allow-any', '--stdin'];
  return (await look.text(listing, { input: trees.map((tree) => `${tree}\n`).join('') })).split('\n');
}

/** Removes the objects that are not `kept`, and gives the size of the rest. `git prune` would also tidy the repository. */
export async function sweepObjects(folder: string, kept: Set<string>): Promise<number> {
  let bytes = 0;
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    const stats = entry.isFile() ? await stat(path).catch(() => undefined) : undefined;
    if (!stats) continue;
    if (kept.has(basename(entry.parentPath) + entry.name) || Date.now() - stats.mtimeMs < SPARED_MS)
      bytes += stats.size;
    else await rm(path, { force: true });
  }
  return bytes;
}
