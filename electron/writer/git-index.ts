// Keeps git's index, and replaces it under git's own lock.
import { constants, existsSync, renameSync } from 'node:fs';
import { copyFile, link, readFile, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf, Refusal } from '@shared/errors';
import type { Checkout } from '../git/checkout';
import { parseDifferences } from '../git/listing';
import { readBlobs } from '../git/objects';
import { SUBMODULE_MODE } from '../git/stand-in';
import { gitFor } from './acts';
import type { Entry, WriteRecord } from './journal';
import { digestOf } from './kept-bytes';

/**
 * Our own index files, beside git's. `commit` is what a commit is made from, `next` is about to become the index,
 * and `before` is the index to go back to, which is there so that going back needs no room on the disk.
 */
type OwnIndex = 'commit' | 'next' | 'before';

export function ownIndex({ gitDir }: Checkout, which: OwnIndex): string {
  return join(gitDir, `recto-index-${which}`);
}

function realIndex({ gitDir }: Checkout): string {
  return join(gitDir, 'index');
}

/** A digest of an index's entries and their flags, but not of the file times that git refreshes whenever it likes. */
export async function indexDigestOf(checkout: Checkout, path: string = realIndex(checkout)): Promise<string> {
  const variables = { GIT_INDEX_FILE: path };
  return digestOf(await checkout.look.bytes(['ls-files', '--stage', '-v', '-z'], { variables }));
}

/** With its time, by which git knows which entries it must not trust. With no `from` there, `to` is removed. */
export async function copyIndex(checkout: Checkout, to: OwnIndex, from: string = realIndex(checkout)): Promise<string> {
  const path = ownIndex(checkout, to);
  await Promise.all([path, `${path}.lock`].map((each) => rm(each, { force: true })));
  const stats = await stat(from).catch(() => undefined);
  if (!stats) return path;
  await copyFile(from, path);
  await utimes(path, stats.atime, new Date(Math.floor(stats.mtimeMs)));
  return path;
}

/**
 * Makes one of our index files git's index, if that still has the entries `expected`. Gives whether it had.
 * If ours does not exist, git's is removed, as it is before a repository's first `git add`.
 */
export async function installIndex(checkout: Checkout, which: OwnIndex, expected: string): Promise<boolean> {
  const [own, real] = [ownIndex(checkout, which), realIndex(checkout)];
  const lock = `${real}.lock`;
  if (!existsSync(own)) {
    const isExpected = (await indexDigestOf(checkout)) === expected;
    if (isExpected) await rm(real, { force: true });
    return isExpected;
  }
  await link(own, lock)
    .catch((error: unknown) =>
      codeOf(error) === 'EEXIST' ? Promise.reject(error) : copyFile(own, lock, constants.COPYFILE_EXCL),
    )
    .catch((error: unknown) => {
      if (codeOf(error) !== 'EEXIST') throw error;
      throw new Refusal(`Another git is at work in ${checkout.root}. Try again, or if none is, delete ${lock}.`);
    });
  let isInstalled = false;
  try {
    if ((await indexDigestOf(checkout)) !== expected) return false;
    renameSync(lock, real);
    isInstalled = true;
    return true;
  } finally {
    if (!isInstalled) await rm(lock, { force: true });
  }
}

/** Removes a lock that a crash of ours has left. It is known by being a copy of one of our index files. */
export async function releaseOwnLock(checkout: Checkout): Promise<void> {
  const lock = `${realIndex(checkout)}.lock`;
  const held = await readFile(lock).catch(() => undefined);
  for (const which of held ? (['next', 'before'] as const) : [])
    if (held?.equals(await readFile(ownIndex(checkout, which)).catch(() => Buffer.from('none'))))
      await rm(lock, { force: true });
}

export async function removeOwnIndexes(checkout: Checkout, which: OwnIndex[]): Promise<void> {
  const paths = which.map((each) => ownIndex(checkout, each));
  await Promise.all(paths.flatMap((path) => [path, `${path}.lock`]).map((path) => rm(path, { force: true })));
}

export async function keepIndex(entry: Entry, path: string): Promise<NonNullable<WriteRecord['index']>['before']> {
  const stats = await stat(path).catch(() => undefined);
  return stats && { ...(await entry.kept.add(await readFile(path))), mtimeMs: stats.mtimeMs };
}

/** Writes the index that `entry` has kept as our `next` one. */
export async function prepareKeptIndex(checkout: Checkout, entry: Entry): Promise<string> {
  const [path, before] = [ownIndex(checkout, 'next'), entry.record.index?.before];
  await removeOwnIndexes(checkout, ['next']);
  if (!before) return path;
  await writeFile(path, await entry.kept.read(before));
  await utimes(path, new Date(), new Date(Math.floor(before.mtimeMs)));
  // The index may name trees that `git gc` has taken since, and this makes them again.
  await (await gitFor(checkout)).run(['write-tree'], { variables: { GIT_INDEX_FILE: path } });
  return path;
}

/** Keeps the staged versions that none of these trees has, since `git gc` takes them once they leave the index. */
export async function keepStaged(
  entry: Entry,
  checkout: Checkout,
  trees: string[],
  index: string = realIndex(checkout),
): Promise<WriteRecord['staged']> {
  const variables = { GIT_INDEX_FILE: index };
  const lists = await Promise.all(
    trees.map((tree) => checkout.look.fields(['diff-index', '--cached', '--raw', '-z', tree], { variables })),
  );
  const [first = [], ...others] = lists.map(parseDifferences);
  const names = others.map((differences) => new Set(differences.map(({ name }) => name)));
  const files = first.flatMap(({ name, after }) =>
    after && after.mode !== SUBMODULE_MODE && names.every((each) => each.has(name)) ? { name, id: after.id } : [],
  );
  const ids = files.map(({ id }) => id);
  const blobs = await readBlobs(checkout, ids);
  const staged: WriteRecord['staged'] = [];
  for (const { name, id } of files) {
    const blob = blobs.get(id);
    if (blob) staged.push({ name, ...(await entry.kept.add(blob)) });
  }
  return staged;
}
