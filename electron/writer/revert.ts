// Works out the edits that take changes back out of a checkout.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { LIMITS } from '@shared/limits';
import type { FileVersion, Hunk } from '@shared/review';
import type { Checkout } from '../git/checkout';
import { type Change, versionsOf } from '../git/listing';
import { fileAt, foldersOf, pathOf } from '../git/names';
import { objectsAt } from '../git/objects';
import { type Details, readDetails } from '../git/snapshot-details';
import { LINK_MODE, PROGRAM_MODE, SUBMODULE_MODE, standInFor } from '../git/stand-in';
import { submoduleOf } from '../git/submodules';
import { listChanges } from '../git/tree-diff';
import { gitFor } from './acts';
import { carryOver, hasSameText } from './carry-over';
import { DiskForms } from './disk-forms';
import { checkKeptSize, type FileEdit, type FilePlan, type Wanted } from './file-edits';
import { type FileState, refuse, Survey, usualMode } from './file-states';
import { digestOf } from './kept-bytes';
import { BEING_WRITTEN } from './swap';

export const LATER_EDIT = 'has a later edit that this would overwrite';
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

/** One checkout's part in a revert. A submodule's names begin with `prefix` in the details. */
interface Place {
  checkout: Checkout;
  survey: Survey;
  forms: DiskForms;
  prefix: string;
  details?: Details;
  hunk?: Hunk;
}

/** A file's bytes, checked against the state that they are said to be of. */
export async function readAsSeen(root: string, name: string, seen: FileState | undefined): Promise<Buffer | undefined> {
  if (seen?.type !== 'file' || seen.size > LIMITS.reviewFileBytes) return undefined;
  const bytes = await readFile(fileAt(root, name));
  return digestOf(bytes) === seen.digest ? bytes : refuse(name, BEING_WRITTEN);
}

function isLink({ checkout }: Place, { mode }: FileVersion): boolean {
  return mode === LINK_MODE && checkout.settings.get('core.symlinks') !== 'false';
}

/** The file keeps its permissions, but for those that the change gave it. */
function modeFor({ details, prefix }: Place, { oldName, stored }: Change, now: FileState | undefined): number {
  const [wasProgram, isProgram] = [stored.before?.mode === PROGRAM_MODE, stored.after?.mode === PROGRAM_MODE];
  const earlier = details?.permissions.get(prefix + oldName);
  if (now?.type !== 'file') return earlier ?? usualMode(wasProgram);
  const mode = earlier === undefined ? now.mode : now.mode & (earlier | 0o700);
  if (wasProgram === isProgram) return mode;
  return wasProgram ? mode | ((earlier ?? (mode & 0o444) >> 2) & 0o111) : mode & ~0o111;
}

/** Whether a file on disk is still this version, but for what git converts. */
async function isStill(
  place: Place,
  name: string,
  now: FileState | undefined,
  stored: FileVersion,
  unfiltered?: FileVersion,
): Promise<boolean> {
  const { survey, forms } = place;
  if (now?.type !== (isLink(place, stored) ? 'link' : 'file')) return false;
  if (stored.mode === SUBMODULE_MODE) {
    const stats = await survey.statsOf(name);
    return stats !== undefined && standInFor(stats, stored.id.length) === stored.id;
  }
  if (now.type === 'link') return now.target === forms.blob(stored.id)?.toString('latin1');
  const [blob, bytes] = [forms.blob(stored.id), await readAsSeen(survey.root, name, now)];
  if (now.type !== 'file' || (blob && digestOf(blob) === now.digest)) return now.type === 'file';
  const from = await forms.contentOf(name, stored, unfiltered);
  return bytes ? hasSameText({ now: bytes, from, ...forms.rulesOf(name) }) : digestOf(from) === now.digest;
}

/** The change's earlier version, whole. `now` is the file that it replaces, which has no later edit. */
async function earlierVersion(
  place: Place,
  change: Change,
  before: FileVersion,
  now: FileState | undefined,
): Promise<Wanted> {
  const { forms, details, prefix, survey } = place;
  const { name, oldName, stored, unfiltered } = change;
  if (isLink(place, before))
    return { type: 'link', target: (await forms.contentOf(oldName, before)).toString('latin1') };
  const mode = modeFor(place, change, now);
  const exact = forms.blob(details?.exact.get(prefix + oldName) ?? '');
  if (exact) return { type: 'file', mode, content: exact };
  const [to, bytes] = [
    await forms.contentOf(oldName, before, unfiltered?.before),
    await readAsSeen(survey.root, name, now),
  ];
  const from =
    bytes && stored.after?.mode.startsWith('100') && (await forms.contentOf(name, stored.after, unfiltered?.after));
  // A file that is as git stores it needs no line ends of its own, which spares comparing the two versions.
  const likely =
    bytes && from
      ? bytes.equals(from) && bytes.includes('\n') && !forms.rulesOf(name).encoding
        ? to
        : carryOver({ now: bytes, from, to, ...forms.rulesOf(name) })
      : undefined;
  return { type: 'file', mode, content: await forms.wholeForm(oldName, before, to, likely) };
}

/** The file as it is now, without the change or one hunk of it. */
async function withoutChange(place: Place, change: Change, now: FileState | undefined): Promise<Wanted> {
  const { forms, survey, hunk } = place;
  const { name, oldName, stored, unfiltered } = change;
  const bytes = await readAsSeen(survey.root, name, now);
  const { before, after } = stored;
  if (!bytes || now?.type !== 'file' || !before?.mode.startsWith('100') || !after?.mode.startsWith('100'))
    refuse(name, LATER_EDIT);
  const [to, from] = [
    await forms.contentOf(oldName, before, unfiltered?.before),
    await forms.contentOf(name, after, unfiltered?.after),
  ];
  const rules = forms.rulesOf(name);
  const isAsShown = (content: Buffer, shown: FileVersion | undefined): boolean =>
    hasSameText({ now: content, from: forms.blob(shown?.id ?? '') ?? content, ...rules });
  if (hunk && rules.isFiltered && !rules.encoding && !(isAsShown(to, change.before) && isAsShown(from, change.after)))
    refuse(name, 'is shown as its filter stores it, and can be reverted only as a whole');
  const content = carryOver({ now: bytes, from, to, hunk, ...rules }) ?? refuse(name, LATER_EDIT);
  return { type: 'file', mode: hunk ? now.mode : modeFor(place, change, now), content };
}

async function editsFor(place: Place, change: Change): Promise<FileEdit[]> {
  const { survey, hunk } = place;
  const { name, oldName, stored, unfiltered } = change;
  const { before, after } = stored;
  const now = after && (await survey.stateOf(name));
  if (hunk && before?.mode.startsWith('100') && after?.mode.startsWith('100'))
    return [{ name, seen: now, to: await withoutChange(place, change, now) }];

  const hasNoLaterEdit = after ? await isStill(place, name, now, after, unfiltered?.after) : true;
  if (!before) return hasNoLaterEdit ? [{ name, seen: now, to: undefined }] : now ? refuse(name, LATER_EDIT) : [];
  const atOldName = after && name === oldName ? now : await survey.stateOf(oldName);
  const isBack = (): Promise<boolean> => isStill(place, oldName, atOldName, before, unfiltered?.before);
  if ((!hasNoLaterEdit || !after) && (name === oldName || !now) && (await isBack())) return [];
  if (atOldName !== now && atOldName?.type !== 'folder' && atOldName)
    refuse(oldName, 'is there again, and would be overwritten');
  const to = hasNoLaterEdit
    ? await earlierVersion(place, change, before, now)
    : await withoutChange(place, change, now);
  return [{ name: oldName, seen: atOldName, to }, ...(name === oldName ? [] : [{ name, seen: now, to: undefined }])];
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
  const place = { ...given, checkout, forms, survey: new Survey(checkout.root) };
  const edits: FileEdit[][] = [];
  for (const change of own) edits.push(await editsFor(place, change));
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
  const edits = await editsIn(checkout, changes, { prefix: '', details, hunk });
  const removed = edits.filter((edit) => !edit.to).map(({ name }) => name);
  return {
    edits,
    spareFolders: await foldersMadeFor(checkout, removed, from, details),
    folderModes: details?.permissions,
  };
}
