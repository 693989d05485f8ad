// A filter, such as Git LFS or git-crypt, makes what git stores differ from the file on disk. Looking may not run it,
// so this works out in other ways whether such a file has changed, and what a stored version was on disk.
import { LIMITS } from '@shared/limits';
import { z } from 'zod';
import { digestOfFile } from '../system/files/digest';
import { attributesOf, isFilter } from './attributes';
import type { Checkout } from './checkout';
import { type DirtyFile, stampOf, statsOf } from './file-stats';
import { entriesMatching, type IndexEntry, indexStampOf, isAsIndexed } from './index-entries';
import { pointersAmong } from './lfs';
import { fileAt, pathOf } from './names';
import { objectsAt, storeFiles } from './objects';

/** The file system's clock runs a little behind ours. */
const CLOCK_LAG_MS = 50;
const VERSIONS_KEPT = 10_000;

/** The blob that holds a file as it was on disk, and the file's stamp at that time. */
const Unfiltered = z.object({ id: z.string(), stamp: z.string() });
const Notes = z.array(z.tuple([z.string(), Unfiltered]));

interface FilteredEntry extends IndexEntry {
  isLfs: boolean;
  /** The last answer to whether it is untouched, and the file's stamp then. */
  verdict?: { stamp: string; isUntouched: boolean };
}

/** By `versionKey`: the stored versions that were once seen checked out here. */
export function unfilteredIn({ root, store }: Checkout): Promise<Map<string, z.infer<typeof Unfiltered>>> {
  return store.rememberLatest(`unfiltered ${root}`, [], async () => new Map(await store.readNotes(root, Notes)));
}

export function versionKey(name: string, storedId: string): string {
  return `${storedId} ${name}`;
}

/** Copies each file that git takes for unchanged, so that its stored version can be recognised and shown later. */
async function noteUnfiltered(checkout: Checkout, entries: IndexEntry[], { files, at }: Listing): Promise<void> {
  const { root, store } = checkout;
  const known = await unfilteredIn(checkout);
  const dirty = new Set(files.map(({ name }) => name));
  const knownIds = entries.flatMap(({ name, id }) => known.get(versionKey(name, id))?.id ?? []);
  const kept = new Set((await objectsAt(checkout, knownIds)).map((object) => object?.id));
  const due: { name: string; key: string; stamp: string }[] = [];
  let bytesLeft = LIMITS.unfilteredBytes;
  for (const entry of entries) {
    const [{ name }, stats] = [entry, await statsOf(root, entry.name)];
    const key = versionKey(name, entry.id);
    if (!stats?.isFile() || stats.size > Math.min(bytesLeft, LIMITS.reviewFileBytes)) continue;
    bytesLeft -= stats.size;
    if (known.get(key)?.stamp === stampOf(stats) && kept.has(known.get(key)?.id)) continue;
    const isClean = (!dirty.has(name) && stats.ctimeMs < at - CLOCK_LAG_MS) || (await isAsIndexed(root, entry));
    if (isClean) due.push({ name, key, stamp: stampOf(stats) });
  }
  if (due.length === 0) return;
  const ids = await storeFiles(
    checkout,
    due.map(({ name }) => name),
  );
  for (const [index, { name, key, stamp }] of due.entries()) {
    if (stampOf(await statsOf(root, name)) !== stamp) continue;
    known.delete(key);
    known.set(key, { id: ids[index] ?? '', stamp });
  }
  await store.writeNotes(root, [...known].slice(-VERSIONS_KEPT));
}

/** What git listed as possibly changed, and when it began to. */
interface Listing {
  files: DirtyFile[];
  at: number;
}

/** The tracked files that have a filter, by name. */
async function filteredEntries(checkout: Checkout, listing: Listing): Promise<Map<string, FilteredEntry>> {
  const { root, store, settings } = checkout;
  const filters = [...settings.keys()].filter((key) => key.startsWith('filter.'));
  if (filters.length === 0) return new Map();
  const rules = listing.files.filter(({ name }) => name.endsWith('.gitattributes')).map(({ stats }) => stampOf(stats));
  return store.rememberLatest(`filtered ${root}`, [await indexStampOf(checkout), filters, rules], async () => {
    const all = await entriesMatching(checkout, ['.', ':(exclude,attr:!filter)']);
    const names = all.map(({ name }) => name);
    const attributes = await attributesOf(checkout, names, ['filter']);
    const entries = all.flatMap((entry, at) => {
      const filter = attributes[at]?.filter;
      return entry.mode.startsWith('100') && isFilter(checkout, filter) ? { ...entry, isLfs: filter === 'lfs' } : [];
    });
    const others = entries.filter(({ isLfs }) => !isLfs);
    if (others.length > 0) await noteUnfiltered(checkout, others, listing);
    return new Map(entries.map((entry) => [entry.name, entry]));
  });
}

/** Reads each file, and gives the names of those that hold what their index entries stand for. */
async function sameAsStored(checkout: Checkout, entries: (FilteredEntry & { size: number })[]): Promise<Set<string>> {
  const known = await unfilteredIn(checkout);
  const lfsIds = entries.filter(({ isLfs }) => isLfs).map(({ id }) => id);
  const pointers = await pointersAmong(checkout, lfsIds);
  const same = new Set<string>();
  for (const { name, id, size } of entries) {
    const pointer = pointers.get(id);
    const read = (): Promise<string> => digestOfFile(fileAt(checkout.root, name)).catch(() => '');
    if (pointer?.bytes === size && (await read()) === pointer.digest) same.add(name);
  }
  const seen = entries.filter(
    ({ name, id, size }) => known.has(versionKey(name, id)) && size <= LIMITS.reviewFileBytes,
  );
  const ids = await storeFiles(
    checkout,
    seen.map(({ name }) => name),
  );
  for (const [at, { name, id }] of seen.entries()) if (known.get(versionKey(name, id))?.id === ids[at]) same.add(name);
  return same;
}

/** Leaves out the filtered files that git would find unchanged if it could run their filters. */
export async function withoutUntouched(checkout: Checkout, listing: Listing): Promise<DirtyFile[]> {
  const entries = await filteredEntries(checkout, listing);
  const candidates = listing.files.flatMap(({ name, stats, hasNewMode }) => {
    const entry = entries.get(name);
    return entry && stats?.isFile() && !hasNewMode ? { entry, stamp: stampOf(stats), size: stats.size } : [];
  });
  const unread: typeof candidates = [];
  for (const each of candidates.filter(({ entry, stamp }) => entry.verdict?.stamp !== stamp)) {
    if (await isAsIndexed(checkout.root, each.entry)) each.entry.verdict = { stamp: each.stamp, isUntouched: true };
    else unread.push(each);
  }
  if (unread.length > 0) {
    const same = await sameAsStored(
      checkout,
      unread.map(({ entry, size }) => ({ ...entry, size })),
    );
    for (const { entry, stamp } of unread) entry.verdict = { stamp, isUntouched: same.has(entry.name) };
  }
  const untouched = new Set(
    candidates.filter(({ entry }) => entry.verdict?.isUntouched).map(({ entry }) => entry.name),
  );
  return listing.files.filter(({ name }) => !untouched.has(name));
}

/** The tracked files that have a filter other than Git LFS, whose contents nothing but the disk holds. */
export async function namesFilteredIn(checkout: Checkout, listing: Listing): Promise<string[]> {
  const entries = [...(await filteredEntries(checkout, listing)).values()];
  const known = await unfilteredIn(checkout);
  return entries.filter(({ name, id }) => known.has(versionKey(name, id))).map(({ name }) => name);
}

/** Notes what a stored version is on disk, when the user's own act has had its filter run. */
export async function noteSmudged(checkout: Checkout, name: string, storedId: string, input: Buffer): Promise<void> {
  if (input.length > LIMITS.reviewFileBytes) return;
  const known = await unfilteredIn(checkout);
  const id = await checkout.look.text(['hash-object', '-w', '--stdin', `--path=${pathOf(name)}`], { input });
  known.set(versionKey(name, storedId), { id, stamp: '' });
  await checkout.store.writeNotes(checkout.root, [...known].slice(-VERSIONS_KEPT));
}
