// Git stores some files in a form that nobody can read: an LFS pointer, a filter's output, UTF-16. For a diff, this
// puts a readable version in place of each.
import { readFile, stat } from 'node:fs/promises';
import { LIMITS } from '@shared/limits';
import type { FileVersion } from '@shared/review';
import { decodeText } from '../system/files/text-encoding';
import { isFilter } from './attributes';
import type { Checkout } from './checkout';
import { unfilteredIn, versionKey } from './filtered-files';
import { lfsPathOf, type Pointer, pointersAmong } from './lfs';
import { type Change, type Comparison, listAsStored, measure, type Versions, versionsOf } from './listing';
import { flatTree, objectsAt, readBlob, readBlobs, storeBlob } from './objects';
import { SUBMODULE_MODE, standInFor } from './stand-in';
import { utf16OrderOf } from './text';

const SIDES = ['before', 'after'] as const;

function isPlainFile(version: FileVersion | undefined): version is FileVersion {
  return Boolean(version?.mode.startsWith('100'));
}

/** As many as fit in the limit on what is read for one diff. */
function withinLimit<T extends { bytes?: number }>(items: T[]): T[] {
  let bytesLeft = LIMITS.unfilteredBytes;
  return items.filter(({ bytes = 0 }) => {
    const fits = bytes <= Math.min(bytesLeft, LIMITS.reviewFileBytes);
    if (fits) bytesLeft -= bytes;
    return fits;
  });
}

/** The blob with the file that a pointer stands for, if that has been downloaded. */
async function storeLfsFile(checkout: Checkout, pointer: Pointer): Promise<string | undefined> {
  const path = lfsPathOf(checkout, pointer);
  if ((await stat(path).catch(() => undefined))?.size !== pointer.bytes) return undefined;
  return checkout.store.remember(['lfs file', pointer.digest], async () => storeBlob(checkout, await readFile(path)));
}

/** Gives the way from a stored version of a filtered file to the file as it was on disk, where that is known. */
async function unfilterer(
  checkout: Checkout,
  files: { name: string; version: FileVersion; filter?: string }[],
): Promise<(name: string, version: FileVersion) => FileVersion | undefined> {
  const lfsIds = files.filter(({ filter }) => filter === 'lfs').map(({ version }) => version.id);
  const [known, pointers] = await Promise.all([unfilteredIn(checkout), pointersAmong(checkout, lfsIds)]);
  const noted = files.flatMap(({ name, version }) => known.get(versionKey(name, version.id))?.id ?? []);
  const kept = new Set((await objectsAt(checkout, noted)).map((object) => object?.id));
  const lfsFiles = new Map<string, string | undefined>();
  for (const pointer of withinLimit([...pointers.values()]))
    lfsFiles.set(pointer.digest, await storeLfsFile(checkout, pointer));
  return (name, { id, mode }) => {
    const pointer = pointers.get(id);
    if (pointer && pointer.bytes > LIMITS.reviewFileBytes) {
      const mark = { size: pointer.bytes, mtimeMs: Number.parseInt(pointer.digest.slice(0, 10), 16) };
      return { mode: SUBMODULE_MODE, id: standInFor(mark, id.length), bytes: pointer.bytes };
    }
    const found = pointer ? lfsFiles.get(pointer.digest) : known.get(versionKey(name, id))?.id;
    return found && (pointer || kept.has(found)) ? { mode, id: found } : undefined;
  };
}

/** The blob that holds the same text as UTF-8, if this one is UTF-16. */
function asUtf8(checkout: Checkout, id: string, read: () => Promise<Buffer | undefined>): Promise<string | undefined> {
  return checkout.store.remember(['utf-16', id], async () => {
    const bytes = await read();
    return bytes && utf16OrderOf(bytes) ? storeBlob(checkout, decodeText(bytes)) : undefined;
  });
}

/** Counts the lines of changes whose versions were replaced. Gives the two trees that it compared, for their patches. */
async function recount(
  checkout: Checkout,
  changes: Change[],
  { ignoresWhitespace }: Comparison,
): Promise<Comparison[]> {
  if (changes.length === 0) return [];
  const treeOf = (side: keyof Versions): Promise<string> =>
    flatTree(
      checkout,
      changes.map(({ [side]: version }, at) => ({
        name: `${at}`,
        version: isPlainFile(version) ? version : undefined,
      })),
    );
  const comparison = { from: await treeOf('before'), to: await treeOf('after'), ignoresWhitespace };
  const counted = await listAsStored(checkout, comparison, { findsRenames: false });
  for (const change of changes) Object.assign(change, { kind: 'text', added: 0, removed: 0 });
  for (const { name, kind, added, removed } of counted)
    Object.assign(changes[Number(name)] ?? {}, { kind, added, removed });
  await measure(checkout, changes);
  return [comparison];
}

async function unfilter(checkout: Checkout, changes: Change[], filters: (string | undefined)[]): Promise<Change[]> {
  const nameOn = (change: Change, side: keyof Versions): string => (side === 'before' ? change.oldName : change.name);
  const files = changes.flatMap((change, at) =>
    // A file that was only renamed, or made executable, has no lines to show.
    isFilter(checkout, filters[at]) && change.before?.id !== change.after?.id
      ? SIDES.flatMap((side) => {
          const version = change[side];
          return isPlainFile(version) ? { change, side, version, name: nameOn(change, side), filter: filters[at] } : [];
        })
      : [],
  );
  if (files.length === 0) return [];
  const unfiltered = await unfilterer(checkout, files);
  for (const { change, side, name, version } of files) {
    const found = unfiltered(name, version);
    if (found) Object.assign(change, { [side]: found, unfiltered: { ...change.unfiltered, [side]: found } });
  }
  return changes.filter((change) => change.unfiltered);
}

async function recode(checkout: Checkout, changes: Change[]): Promise<Change[]> {
  const binary = changes.filter(({ kind }) => kind === 'binary');
  const ids = withinLimit(binary.flatMap(versionsOf)).map(({ id }) => id);
  let reading: Promise<Map<string, Buffer>> | undefined;
  const recoded = new Map<string | undefined, string | undefined>();
  for (const id of ids) {
    const read = async (): Promise<Buffer | undefined> => {
      reading ??= readBlobs(checkout, ids);
      return (await reading).get(id);
    };
    recoded.set(id, await asUtf8(checkout, id, read));
  }
  return binary.filter((change) => {
    const [before, after] = SIDES.map((side) => {
      const version = change[side];
      const id = recoded.get(version?.id);
      return version && id ? { mode: version.mode, id } : version;
    });
    // If only the encoding has changed, the two would look alike.
    const isShown = (before !== change.before || after !== change.after) && before?.id !== after?.id;
    return isShown && Object.assign(change, { before, after });
  });
}

/**
 * Replaces versions in `changes`, whose `filter` attributes are `filters`. Gives the changes that are left, since a
 * filtered file may turn out to be the same, and the further comparisons that hold their patches.
 */
export async function makeReadable(
  checkout: Checkout,
  changes: Change[],
  filters: (string | undefined)[],
  comparison: Comparison,
): Promise<{ changes: Change[]; parts: Comparison[] }> {
  const parts = await recount(checkout, await unfilter(checkout, changes, filters), comparison);
  parts.push(...(await recount(checkout, await recode(checkout, changes), comparison)));
  const isSame = ({ status, before, after }: Change): boolean =>
    status === 'modified' && before?.id === after?.id && before?.mode === after?.mode;
  return { changes: changes.filter((change) => !isSame(change)), parts };
}

/** A stored version of one file, as a diff would show it. */
export async function readableBlob(checkout: Checkout, name: string, id: string, filter?: string): Promise<Buffer> {
  const version = { id, mode: '100644' };
  const found = isFilter(checkout, filter) && (await unfilterer(checkout, [{ name, version, filter }]))(name, version);
  return utf16AsUtf8(await readBlob(checkout, found && isPlainFile(found) ? found.id : id));
}

/** Bytes that are not UTF-16 stay as they are. */
export function utf16AsUtf8(bytes: Buffer): Buffer {
  return utf16OrderOf(bytes) ? Buffer.from(decodeText(bytes)) : bytes;
}
