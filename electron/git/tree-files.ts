// Reads files out of snapshots.
import { join } from 'node:path';
import { attributesOf, isFilter } from './attributes';
import type { Checkout } from './checkout';
import { nameOf, pathOf } from './names';
import { objectsAt, readBlobs } from './objects';
import { readableBlob, utf16AsUtf8 } from './readable';
import { submoduleOf } from './submodules';

/** Larger files are read one at a time, so that a single git's output stays small. */
const MAX_BATCHED_BYTES = 128 * 1024;

/** A file of a snapshot, as a diff would show it. It may be in a submodule. */
export async function readFileIn(checkout: Checkout, tree: string, path: string): Promise<Buffer> {
  const name = nameOf(path);
  const submodule = submoduleOf(checkout.submodules, name)?.name;
  const [[file, commit], [attributes]] = await Promise.all([
    objectsAt(checkout, [`${tree}:${name}`, ...(submodule ? [`${tree}:${submodule}`] : [])]),
    attributesOf(checkout, [name], ['filter']),
  ]);
  if (file) return readableBlob(checkout, name, file.id, attributes?.filter);
  if (!submodule || !commit) throw new Error(`${path} is not in that snapshot.`);
  const inner = await checkout.open(join(checkout.root, pathOf(submodule)));
  return readFileIn(inner, commit.id, pathOf(name.slice(submodule.length + 1)));
}

/** The same for many files, with three gits for all the ordinary ones. One that cannot be read gives undefined. */
export async function readFilesIn(
  checkout: Checkout,
  files: { tree: string; path: string }[],
): Promise<(Buffer | undefined)[]> {
  const [objects, attributes] = await Promise.all([
    objectsAt(
      checkout,
      files.map(({ tree, path }) => `${tree}:${nameOf(path)}`),
    ),
    attributesOf(
      checkout,
      files.map(({ path }) => nameOf(path)),
      ['filter'],
    ),
    // One odd name must not spoil the others, which are then read alone.
  ]).catch((): [[], []] => [[], []]);
  const ids = objects.map((object, at) =>
    object?.type === 'blob' && object.bytes <= MAX_BATCHED_BYTES && !isFilter(checkout, attributes[at]?.filter)
      ? object.id
      : undefined,
  );
  const blobs = await readBlobs(
    checkout,
    ids.flatMap((id) => id ?? []),
  );
  const read: (Buffer | undefined)[] = [];
  for (const [at, { tree, path }] of files.entries()) {
    const bytes = blobs.get(ids[at] ?? '');
    read.push(bytes ? utf16AsUtf8(bytes) : await readFileIn(checkout, tree, path).catch(() => undefined));
  }
  return read;
}
