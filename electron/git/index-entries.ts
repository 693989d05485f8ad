// What git's index says of the tracked files.
import { lstat } from 'node:fs/promises';
import { type Checkout, isOn } from './checkout';
import { stampOf, statsOf } from './file-stats';
import { fileAt } from './names';
import { storeFiles } from './objects';

const ENTRY = /(\d+) (\w+) 0\t([^\0]+)\0.*\n\s+mtime: (\d+):(\d+)\n.*\n.*\n\s+size: (\d+)/g;
const CHANGE_TIME = /ctime: (\d+):(\d+)/;
/** More paths than this are not put on a command line. */
const PATHS_NAMED = 100;

/** A tracked file, with the size and times that it had on disk when git last looked. */
export interface IndexEntry {
  name: string;
  mode: string;
  id: string;
  bytes: number;
  modifiedNs: bigint;
  changedNs: bigint;
}

function nanoseconds(seconds = '0', rest = '0'): bigint {
  return BigInt(seconds) * 1_000_000_000n + BigInt(rest);
}

export async function indexStampOf({ gitDir }: Checkout): Promise<string> {
  return stampOf(await statsOf(gitDir, 'index'));
}

export async function entriesMatching({ look }: Checkout, pathspecs: string[]): Promise<IndexEntry[]> {
  const listing = await look.bytes(['ls-files', '--stage', '--debug', '-z', '--', ...pathspecs]);
  return Array.from(listing.toString('latin1').matchAll(ENTRY), ([whole, mode = '', id = '', name = '', ...rest]) => ({
    name,
    mode,
    id,
    bytes: Number(rest[2]),
    modifiedNs: nanoseconds(rest[0], rest[1]),
    changedNs: nanoseconds(...(CHANGE_TIME.exec(whole.slice(whole.indexOf('\0')))?.slice(1) ?? [])),
  }));
}

/** By name. */
export async function entriesNamed(checkout: Checkout, names: string[]): Promise<Map<string, IndexEntry>> {
  if (names.length === 0) return new Map();
  const fitsCommandLine = names.length <= PATHS_NAMED && names.every((name) => /^[ -~]+$/.test(name));
  const entries = await entriesMatching(checkout, fitsCommandLine ? names.map((name) => `:(literal)${name}`) : []);
  return new Map(entries.map((entry) => [entry.name, entry]));
}

/**
 * Whether a file has, to the nanosecond, the times that git noted. Git itself compares whole seconds, and so reads again
 * each file that was written in the same second as the index.
 */
export async function isAsIndexed(root: string, { name, bytes, modifiedNs, changedNs }: IndexEntry): Promise<boolean> {
  const stats = await lstat(fileAt(root, name), { bigint: true }).catch(() => undefined);
  if (!stats || modifiedNs % 1_000_000_000n === 0n) return false;
  // On Windows git notes when the file was created.
  const isUnchanged = process.platform === 'win32' || stats.ctimeNs === changedNs;
  return isUnchanged && stats.mtimeNs === modifiedNs && Number(stats.size % 2n ** 32n) === bytes;
}

/** The files whose edits git has been told to overlook, with `--assume-unchanged` or `--skip-worktree`. */
export async function flaggedEntries(checkout: Checkout): Promise<IndexEntry[]> {
  const { root, look, store, settings } = checkout;
  return store.rememberLatest(`flagged ${root}`, [await indexStampOf(checkout)], async () => {
    // A sparse checkout marks all that it leaves out with --skip-worktree.
    const flag = isOn(settings.get('core.sparsecheckout')) ? /^h/ : /^[hsS]/;
    const listed = await look.fields(['ls-files', '-v', '-z']);
    const names = listed.filter((line) => flag.test(line)).map((line) => line.slice(2));
    const entries = await entriesNamed(checkout, names);
    return names.flatMap((name) => entries.get(name) ?? []);
  });
}

/** The names of the flagged files that differ from git's index. */
export async function overlookedEditsIn(checkout: Checkout): Promise<string[]> {
  const { root, store } = checkout;
  const edited: string[] = [];
  for (const entry of await flaggedEntries(checkout)) {
    const stats = await statsOf(root, entry.name);
    if (!stats?.isFile() || (await isAsIndexed(root, entry))) continue;
    const read = async (): Promise<string | undefined> => (await storeFiles(checkout, [entry.name]))[0];
    const isResized = entry.bytes > 0 && entry.bytes !== stats.size;
    if (isResized || (await store.remember(['id', root, entry.name, stampOf(stats)], read)) !== entry.id)
      edited.push(entry.name);
  }
  return edited;
}
