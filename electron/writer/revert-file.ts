// Works out what one file becomes when its change is reverted.
import { readFile } from 'node:fs/promises';
import { LIMITS } from '@shared/limits';
import type { FileVersion, Hunk } from '@shared/review';
import type { Checkout } from '../git/checkout';
import type { Change } from '../git/listing';
import { fileAt } from '../git/names';
import type { Details } from '../git/snapshot-details';
import { LINK_MODE, PROGRAM_MODE, SUBMODULE_MODE, standInFor } from '../git/stand-in';
import { carryOver, hasSameText, type Versions } from './carry-over';
import type { DiskForms } from './disk-forms';
import type { FileEdit, Wanted } from './file-edits';
import { type FileState, refuse, type Survey, usualMode } from './file-states';
import { digestOf } from './kept-bytes';
import { BEING_WRITTEN } from './swap';

export const LATER_EDIT = 'has a later edit that this would overwrite';

/** One checkout's part in a revert. A submodule's names begin with `prefix` in the details. */
export interface Place {
  checkout: Checkout;
  survey: Survey;
  forms: DiskForms;
  prefix: string;
  details?: Details;
  /** The files that were private when last seen, by their names in `checkout`. */
  privateFiles: Map<string, number>;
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
function modeFor(
  { details, prefix, privateFiles }: Place,
  { oldName, stored }: Change,
  now: FileState | undefined,
): number {
  const [wasProgram, isProgram] = [stored.before?.mode === PROGRAM_MODE, stored.after?.mode === PROGRAM_MODE];
  const earlier = details?.permissions.get(prefix + oldName);
  if (now?.type !== 'file') return earlier ?? privateFiles.get(oldName) ?? usualMode(wasProgram);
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
  if (!now || now.type === 'folder' || (now.type === 'link') !== isLink(place, stored)) return false;
  if (stored.mode === SUBMODULE_MODE) {
    const stats = await survey.statsOf(name);
    return stats !== undefined && standInFor(stats, stored.id.length) === stored.id;
  }
  if (now.type === 'link') return now.target === forms.blob(stored.id)?.toString('latin1');
  const [blob, bytes] = [forms.blob(stored.id), await readAsSeen(survey.root, name, now)];
  if (blob && digestOf(blob) === now.digest) return true;
  const from = await forms.contentOf(name, stored, unfiltered);
  return bytes ? hasSameText({ now: bytes, from, ...forms.rulesOf(name) }) : digestOf(from) === now.digest;
}

/** `to`, with the line ends that the file has on disk. */
function withLineEndsOf(versions: Versions): Buffer | undefined {
  const { now, from, to, encoding } = versions;
  // A file that is just as git stores it has none of its own, which spares comparing the two versions.
  return now.equals(from) && now.includes('\n') && !encoding ? to : carryOver(versions);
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
  const likely = bytes && from ? withLineEndsOf({ now: bytes, from, to, ...forms.rulesOf(name) }) : undefined;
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

export async function editsFor(place: Place, change: Change): Promise<FileEdit[]> {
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
