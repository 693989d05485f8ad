import { join } from 'node:path';
import type { Hunk } from '@shared/review';
import type { Checkout } from '../git/checkout';
import { type Change, versionsOf } from '../git/listing';
import { foldersOf, pathOf } from '../git/names';
import { objectsAt } from '../git/objects';
import { privateFilesIn } from '../git/private-files';
import { type Details, readDetails } from '../git/snapshot-details';
import { SUBMODULE_MODE } from '../git/stand-in';
import { submoduleOf } from '../git/submodules';
import { listChanges } from '../git/tree-diff';
import { gitFor } from './acts';
import { DiskForms } from './disk-forms';
import { checkKeptSize, type FileEdit, type FilePlan } from './file-edits';
import { forEachFile, refuse, Survey } from './file-states';
import { editsFor, type Place } from './revert-file';

/** A folder that is no older than this beside its first file was made for that file. */
const MADE_TOGETHER_MS = 1000;

/** Part of the changes from one snapshot to another: a hunk of a file, a file, or with neither all of them. */
export interface Reverting {
  from: string;
  to: string;
  /** The id of the details that go with `from`. */
  details?: string;
  path?: string;
  hunk?: Hunk;
}

function checkRevertible({ name, kind, isUnfetched, stored }: Change): void {
  if (kind === 'repository') refuse(name, 'is a repository of its own');
  if (isUnfetched) refuse(name, 'has an earlier version that this partial clone has not fetched');
  if (stored.before?.mode === SUBMODULE_MODE) refuse(name, 'is in no snapshot, because of its size');
}

/** `changes` have their names from the top of `checkout`. */
async function editsIn(
  checkout: Checkout,
  changes: Change[],
  given: Pick<Place, 'prefix' | 'details' | 'hunk'>,
): Promise<FileEdit[]> {
  const groups = Map.groupBy(changes, ({ name }) => submoduleOf(checkout.submodules, name)?.name);
  const own = groups.get(undefined) ?? [];
  const versions = own.flatMap(({ stored, unfiltered = {} }) => [...versionsOf(stored), ...versionsOf(unfiltered)]);
  const ids = [
    ...versions.filter(({ mode }) => mode !== SUBMODULE_MODE).map(({ id }) => id),
    ...own.flatMap(({ oldName }) => given.details?.exact.get(given.prefix + oldName) ?? []),
  ];
  checkKeptSize(own.reduce((sum, change) => sum + Math.max(...versionsOf(change).map(({ bytes = 0 }) => bytes)), 0));
  const names = [...new Set(own.flatMap(({ name, oldName }) => [name, oldName]))];
  const forms = await DiskForms.load(checkout, await gitFor(checkout), names, ids);
  const place = {
    ...given,
    checkout,
    forms,
    privateFiles: await privateFilesIn(checkout),
    survey: new Survey(checkout.root),
  };
  const edits = await forEachFile(own, (change) => editsFor(place, change));
  for (const [submodule, inside] of groups) {
    if (submodule === undefined) continue;
    const cut = (name: string): string => name.slice(submodule.length + 1);
    const inner = await editsIn(
      await checkout.open(join(checkout.root, pathOf(submodule))),
      inside.map((change) => ({ ...change, name: cut(change.name), oldName: cut(change.oldName) })),
      { ...given, prefix: `${given.prefix}${submodule}/` },
    );
    edits.push(inner.map((edit) => ({ ...edit, name: `${submodule}/${edit.name}` })));
  }
  return edits.flat();
}

/** The details, without the files that differ in `from` because the base's commits were merged into it. */
async function detailsFor(checkout: Checkout, { from, details: id }: Reverting): Promise<Details | undefined> {
  const details = await readDetails(checkout, id);
  if (!details || details.tree === from) return details;
  const exact = new Map(details.exact);
  for (const { name, oldName } of await listChanges(checkout, { from: details.tree, to: from }))
    for (const each of [name, oldName]) exact.delete(each);
  return { ...details, exact };
}

/** The folders that the removed files brought with them. One that was there before stays, even if it is left empty. */
async function foldersMadeFor(
  checkout: Checkout,
  removed: string[],
  from: string,
  details?: Details,
): Promise<string[]> {
  const folders = [...new Set(removed.flatMap(foldersOf))];
  const inTree = await objectsAt(
    checkout,
    folders.map((folder) => `${from}:${folder}`),
  );
  const untracked = folders.filter((_, at) => !inTree[at]);
  if (details) return untracked.filter((folder) => !details.permissions.has(folder));
  const survey = new Survey(checkout.root);
  const made = new Set<string>();
  for (const name of removed) {
    const born = (await survey.statsOf(name))?.birthtimeMs;
    for (const folder of foldersOf(name))
      if (born && born - ((await survey.statsOf(folder))?.birthtimeMs ?? 0) < MADE_TOGETHER_MS) made.add(folder);
  }
  return untracked.filter((folder) => made.has(folder));
}

export async function planRevert(checkout: Checkout, reverting: Reverting): Promise<FilePlan> {
  const { from, to, path, hunk } = reverting;
  const [all, details] = await Promise.all([listChanges(checkout, { from, to }), detailsFor(checkout, reverting)]);
  const changes = all.filter((change) => path === undefined || change.path === path);
  for (const change of changes) checkRevertible(change);
  return planWithout(checkout, changes, { from, details, hunk });
}

/** The plan that takes these changes back. `from` is the snapshot before them, and `details` are its own. */
export async function planWithout(
  checkout: Checkout,
  changes: Change[],
  { from, details, hunk }: { from: string; details?: Details; hunk?: Hunk },
): Promise<FilePlan> {
  const edits = await editsIn(checkout, changes, { prefix: '', details, hunk });
  const removed = edits.filter((edit) => !edit.to).map(({ name }) => name);
  return {
    edits,
    spareFolders: await foldersMadeFor(checkout, removed, from, details),
    folderModes: details?.permissions ?? (await privateFilesIn(checkout)),
  };
}
