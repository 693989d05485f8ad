// Git's own list of what differs between two trees.
import { LIMITS } from '@shared/limits';
import type { ChangedFile, FileVersion } from '@shared/review';
import type { Checkout } from './checkout';
import { asLines, pathOf } from './names';
import { editTree, objectsAt } from './objects';
import { isUnfetched, SUBMODULE_MODE, sizeOfStandIn, standInForUnfetched } from './stand-in';

const STATUSES: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' };
const IMAGE = /\.(png|jpe?g|gif|webp|avif|bmp|ico)$/i;

export const PLAIN = ['--no-ext-diff', '--no-textconv', '--no-color'];
export const TREES = ['diff-tree', '-r', '--ignore-submodules=none', ...PLAIN];

export interface Comparison {
  from: string;
  to: string;
  ignoresWhitespace?: boolean;
}

export interface Versions {
  before?: FileVersion;
  after?: FileVersion;
}

/** A changed file, with its names as git has them. Its `before` and `after` are what is shown. */
export interface Change extends ChangedFile {
  name: string;
  oldName: string;
  /** As the two trees have them. */
  stored: Versions;
  /** As they were on disk, for those of a filtered file that are known. */
  unfiltered?: Versions;
}

/** One name in two trees, with no search for renames. */
export interface Difference extends Versions {
  name: string;
}

export function argumentsOf({ from, to, ignoresWhitespace }: Comparison): string[] {
  return [...(ignoresWhitespace ? ['--ignore-all-space'] : []), from, to];
}

function versionOf(mode = '', id = ''): FileVersion | undefined {
  return Number(mode) === 0 ? undefined : { mode, id, bytes: sizeOfStandIn(id) };
}

function versionsIn(entry: string): Versions {
  const [oldMode, newMode, oldId, newId] = entry.slice(1).split(' ');
  return { before: versionOf(oldMode, oldId), after: versionOf(newMode, newId) };
}

export function versionsOf({ before, after }: Versions): FileVersion[] {
  return [before, after].filter((version) => version !== undefined);
}

/** Reads the output of `--raw -z`. */
export function parseDifferences(fields: string[]): Difference[] {
  return fields.flatMap((field, at) => (at % 2 === 0 ? { name: fields[at + 1] ?? '', ...versionsIn(field) } : []));
}

/** This reads no file, so it is quick, and works in a partial clone. With `withFolders`, changed folders are listed too. */
export async function differencesBetween(
  { look }: Checkout,
  from: string,
  to: string,
  { withFolders = false } = {},
): Promise<Difference[]> {
  if (from === to) return [];
  return parseDifferences(await look.fields([...TREES, ...(withFolders ? ['-t'] : []), '--raw', '-z', from, to]));
}

/** First an entry for each file, then the counts. A rename has two names in both. */
function parseListing(fields: string[]): Change[] {
  const changes = new Map<string, Change>();
  let at = 0;
  const next = (): string => fields[at++] ?? '';
  while (fields[at]?.startsWith(':')) {
    const entry = next();
    const status = STATUSES[entry.split(' ')[4]?.charAt(0) ?? ''] ?? 'modified';
    const oldName = next();
    const name = status === 'renamed' ? next() : oldName;
    const [path, oldPath] = [pathOf(name), status === 'renamed' ? pathOf(oldName) : undefined];
    const stored = versionsIn(entry);
    changes.set(name, { name, oldName, path, oldPath, status, added: 0, removed: 0, kind: 'text', stored, ...stored });
  }
  while (at < fields.length) {
    const [, added, removed, name] = /^(.+?)\t(.+?)\t(.*)$/s.exec(next()) ?? [];
    const change = changes.get(name || (next() && next()));
    if (change)
      Object.assign(change, added === '-' ? { kind: 'binary' } : { added: Number(added), removed: Number(removed) });
  }
  return [...changes.values()];
}

export async function listAsStored(
  { look }: Checkout,
  comparison: Comparison,
  { findsRenames = true } = {},
): Promise<Change[]> {
  const shape = [...(findsRenames ? ['--find-renames'] : []), '--raw', '--numstat', '-z'];
  return parseListing(await look.fields([...TREES, ...shape, ...argumentsOf(comparison)]));
}

/** Gives the files that have no lines to show their sizes and their kinds. */
export async function measure(checkout: Checkout, changes: Change[]): Promise<void> {
  const blobs = changes
    .filter(({ kind }) => kind === 'binary')
    .flatMap(versionsOf)
    .filter(({ mode }) => mode !== SUBMODULE_MODE);
  const found = await objectsAt(
    checkout,
    blobs.map(({ id }) => id),
  );
  for (const [at, blob] of blobs.entries()) blob.bytes = found[at]?.bytes ?? 0;
  for (const change of changes) {
    const versions = versionsOf(change);
    const isUnread = versions.some(
      ({ mode, bytes }) => bytes !== undefined && (mode === SUBMODULE_MODE || bytes > LIMITS.reviewFileBytes),
    );
    if (versions.some(({ id }) => isUnfetched(id))) change.isUnfetched = true;
    if (isUnread || change.isUnfetched) Object.assign(change, { kind: 'unread', added: 0, removed: 0 });
    else if (versions.some(({ mode }) => mode === SUBMODULE_MODE)) change.kind = 'repository';
    else if (change.kind === 'binary' && IMAGE.test(change.name)) change.kind = 'image';
  }
}

export function isPartialClone({ settings }: Checkout): boolean {
  return [...settings.keys()].some((key) => /^(remote\..+\.promisor|extensions\.partialclone)$/.test(key));
}

/** The same comparison, with a stand-in for each file that a partial clone has not downloaded. */
export async function withoutUnfetched(checkout: Checkout, comparison: Comparison): Promise<Comparison> {
  if (!isPartialClone(checkout)) return comparison;
  const differences = await differencesBetween(checkout, comparison.from, comparison.to);
  const blobs = differences.flatMap(versionsOf).filter(({ mode }) => mode !== SUBMODULE_MODE);
  // Unlike `cat-file`, this passes over what is missing in every version of git.
  const listing = ['rev-list', '--objects', '--no-object-names', '--ignore-missing', '--missing=allow-any', '--stdin'];
  const present = new Set(await checkout.look.lines(listing, { input: asLines(blobs.map(({ id }) => id)) }));
  const replaced = (tree: string, side: keyof Versions): Promise<string> => {
    const entries = differences.flatMap(({ name, [side]: version }) =>
      version && version.mode !== SUBMODULE_MODE && !present.has(version.id)
        ? { name, version: { mode: SUBMODULE_MODE, id: standInForUnfetched(version.id) } }
        : [],
    );
    return editTree(checkout, tree, entries);
  };
  return { ...comparison, from: await replaced(comparison.from, 'before'), to: await replaced(comparison.to, 'after') };
}
