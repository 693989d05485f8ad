// Turns the edits that an act wants into a write's steps: it checks them against the disk, and keeps the bytes.
import type { Stats } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { Refusal } from '@shared/errors';
import { formatBytes, LIMITS } from '@shared/limits';
import { foldersOf } from '../git/names';
import { byName, type FileState, forEachFile, isSameState, refuse, type Step, Survey, usualMode } from './file-states';
import type { Entry } from './journal';
import type { Content } from './kept-bytes';
import { BEING_WRITTEN } from './swap';

export type Wanted = Exclude<FileState, { type: 'file' }> | { type: 'file'; mode: number; content: Content };

export interface FileEdit {
  name: string;
  /** What the edit was worked out from. If the name holds anything else by now, the write is refused. */
  seen: FileState | undefined;
  to: Wanted | undefined;
}

export interface FilePlan {
  edits: FileEdit[];
  /** The folders that go too, if the edits leave them empty. */
  spareFolders?: string[];
  /** For the folders that have to be made. */
  folderModes?: Map<string, number>;
}

export function checkKeptSize(bytes: number): void {
  if (bytes <= LIMITS.keptBytes) return;
  const [size, limit] = [formatBytes(bytes), formatBytes(LIMITS.keptBytes)];
  throw new Refusal(
    `That would overwrite ${size}, and Recto keeps at most ${limit} for an undo, so nothing was changed. Do it with git in a terminal.`,
  );
}

/** The first thing in a folder that these edits do not remove. */
async function remainderIn(survey: Survey, folder: string, edits: Map<string, FileEdit>): Promise<string | undefined> {
  for (const name of await survey.namesIn(folder)) {
    const edit = edits.get(name);
    if (!edit || edit.to) return name;
  }
  return undefined;
}

/** Adds the edits that make and remove folders. Nothing may be written through a link, or over what no edit names. */
async function withFolders(survey: Survey, { edits, spareFolders = [], folderModes }: FilePlan): Promise<FileEdit[]> {
  const all = new Map(edits.map((edit) => [edit.name, edit]));
  const needed = new Set(edits.flatMap(({ name, to }) => (to ? foldersOf(name) : [])));
  for (const name of needed) {
    const [edit, seen] = [all.get(name), await survey.stateOf(name)];
    if (edit?.to?.type === 'folder' || (!edit && seen?.type === 'folder')) continue;
    if (seen && (!edit || edit.to)) refuse(name, 'is no longer a folder');
    const mode = folderModes?.get(name) ?? usualMode(true);
    all.set(name, { name, seen: edit ? edit.seen : seen, to: { type: 'folder', mode } });
  }
  const isReplaced = ({ seen, to }: FileEdit): boolean => seen?.type === 'folder' && to?.type !== 'folder';
  const replaced = new Set(edits.filter(isReplaced).map(({ name }) => name));
  const inReplaced = edits.flatMap(({ name }) =>
    foldersOf(name).filter((folder) => foldersOf(folder).some((outer) => replaced.has(outer))),
  );
  // The innermost first, since a folder is empty only once those inside it have gone.
  for (const name of [...new Set([...spareFolders, ...inReplaced])].sort().reverse()) {
    const seen = all.has(name) || needed.has(name) ? undefined : await survey.stateOf(name);
    if (seen?.type === 'folder' && !(await remainderIn(survey, name, all)))
      all.set(name, { name, seen, to: undefined });
  }
  for (const name of replaced) {
    const remainder = await remainderIn(survey, name, all);
    if (remainder) refuse(remainder, 'is in a folder that this would replace by a file');
  }
  return [...all.values()].sort(byName);
}

/** A program that writes a file bit by bit would go on writing to the old one. So a fresh file is watched for a moment. */
async function waitForQuiet(all: (Stats | undefined)[], quietMs: number): Promise<void> {
  const youngest = all.reduce((time, stats) => Math.max(time, stats?.isFile() ? stats.mtimeMs : 0), 0);
  const waitMs = Math.min(quietMs, youngest + quietMs - Date.now());
  if (waitMs > 0) await delay(waitMs);
}

/** Keeps both sides of each edit in `entry`. Gives the steps, and each file's stats from before it was read. */
export async function stepsFor(
  entry: Entry,
  plan: FilePlan,
  quietMs: number,
): Promise<{ steps: Step[]; seen: Map<string, Stats | undefined> }> {
  const survey = new Survey(entry.record.root);
  const edits = await withFolders(survey, plan);
  checkKeptSize(edits.reduce((sum, { seen }) => sum + (seen?.type === 'file' ? seen.size : 0), 0));
  const stats = await Promise.all(edits.map(({ name }) => survey.statsOf(name)));
  await waitForQuiet(stats, quietMs);
  const all = await forEachFile(edits, async ({ name, seen, to }): Promise<Step> => {
    const before = await survey.stateOf(name, entry.kept);
    if (!isSameState(before, seen)) refuse(name, BEING_WRITTEN);
    const after = to?.type === 'file' ? { type: to.type, mode: to.mode, ...(await entry.kept.add(to.content)) } : to;
    return { name, before, after };
  });
  const steps = all.filter(({ before, after }) => !isSameState(before, after));
  return { steps, seen: new Map(edits.map(({ name }, at) => [name, stats[at]])) };
}
