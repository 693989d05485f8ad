// Puts a write's files in place, and takes them out again if it cannot be finished. Each new file is written whole in a
// staging folder first, so the checkout itself sees only renames, which need no room and are never half done.
import { randomBytes } from 'node:crypto';
import {
  chmodSync,
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  type Stats,
  unlinkSync,
} from 'node:fs';
import { mkdir, open, rm, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { codeOf } from '@shared/errors';
import { stampOf } from '../git/file-stats';
import { fileAt, foldersOf } from '../git/names';
import { type FileState, forEachFile, isSameState, refuse, type Step, Survey } from './file-states';
import type { Entry } from './journal';
import type { Ending } from './tools';

const RENAMES_AT_ONCE = 200;
const RESERVE = 'reserve';
const BLOCK_BYTES = 4096;
const RESERVED_AT_ONCE = 128 << 10;
const NO_HARD_LINKS = ['EPERM', 'ENOTSUP', 'ENOSYS', 'EMLINK', 'EISDIR'];
export const BEING_WRITTEN = 'is being written just now';

/** Inside the checkout, since a rename cannot cross disks. */
function stagingOf({ id, record }: Entry): string {
  return join(record.root, `.recto-write-${id}`);
}

function stagedAs(entry: Entry, side: 'old' | 'new' | 'back', at: number): string {
  return join(stagingOf(entry), `${side}-${at}`);
}

async function makeStaging(entry: Entry): Promise<void> {
  await mkdir(stagingOf(entry), { mode: 0o700, recursive: true });
  await writeFile(join(stagingOf(entry), '.gitignore'), '*\n');
}

/** Git may fill the disk while it writes a merge. This holds back the room that putting the old files back would need. */
export async function reserveRoom(entry: Entry): Promise<void> {
  const sizes = entry.record.steps.map(({ before }) => (before?.type === 'file' ? before.size : 0) + BLOCK_BYTES);
  const blocks = Math.ceil(sizes.reduce((sum, size) => sum + size, 0) / RESERVED_AT_ONCE) + 1;
  await makeStaging(entry);
  // Random, or a disk that compresses would give it no room.
  await writeFile(join(stagingOf(entry), RESERVE), Array(blocks).fill(randomBytes(RESERVED_AT_ONCE)));
}

export function removeStaging(entry: Entry): Promise<void> {
  return rm(stagingOf(entry), { recursive: true, force: true });
}

/** Makes a new file or link from an entry's kept bytes. `like` is the file whose owner it should have. */
export async function makeFile(entry: Entry, state: FileState, path: string | Buffer, like?: Stats): Promise<void> {
  if (state.type === 'link') return symlink(Buffer.from(state.target, 'latin1'), path);
  if (state.type !== 'file') return;
  const file = await open(path, 'wx', 0o600);
  try {
    await writeFile(file, entry.kept.blocksOf(state));
    if (like) await file.chown(like.uid, like.gid).catch(() => {});
    await file.chmod(state.mode);
    await file.sync();
  } finally {
    await file.close();
  }
}

function statsAt(path: string | Buffer): Stats | undefined {
  try {
    return lstatSync(path);
  } catch {
    return undefined;
  }
}

function isLeaf(state: FileState | undefined): state is FileState {
  return state !== undefined && state.type !== 'folder';
}

/** Gives a file a second name, and fails if that is taken. On a disk with no hard links it moves the file. */
function linkOrMove(from: string | Buffer, to: string | Buffer): void {
  // On macOS a hard link to a symbolic link would be one to its target.
  if (lstatSync(from).isFile()) {
    try {
      linkSync(from, to);
      return;
    } catch (error) {
      if (!NO_HARD_LINKS.includes(codeOf(error) ?? '')) throw error;
    }
  }
  if (statsAt(to)) throw Object.assign(new Error(`${to} exists.`), { code: 'EEXIST' });
  renameSync(from, to);
}

function makeFolder(path: Buffer, mode: number): void {
  mkdirSync(path);
  chmodSync(path, mode);
}

/** Whether a file was written to since `seen`. Its change time does not tell, since linking and renaming move that too. */
function isWrittenSince(path: string, seen: Stats | undefined): boolean {
  const now = statsAt(path);
  return now?.ino !== seen?.ino || now?.size !== seen?.size || now?.mtimeMs !== seen?.mtimeMs;
}

/** One step, with the paths that it works on. `old` and `fresh` are in the staging folder. */
interface Swap extends Step {
  path: Buffer;
  old: string;
  fresh: string;
  seen: Stats | undefined;
}

/** Synchronous, so that only microseconds lie between the last look at a file and its replacement. */
function displace({ name, path, old, seen }: Swap, move: () => void): void {
  // A file with several names has a new change time once another of them has been swapped.
  if (seen?.nlink === 1 && stampOf(statsAt(path)) !== stampOf(seen)) refuse(name, BEING_WRITTEN);
  move();
  if (isWrittenSince(old, seen)) refuse(name, BEING_WRITTEN);
}

/** Takes away what is not simply replaced. */
function clear(swap: Swap): void {
  const { path, old, before, after } = swap;
  if (before?.type === 'folder') rmdirSync(path);
  else if (before && !isLeaf(after)) displace(swap, () => renameSync(path, old));
}

function place(swap: Swap): void {
  const { path, old, fresh, before, after } = swap;
  if (after?.type === 'folder') makeFolder(path, after.mode);
  else if (after && !isLeaf(before)) linkOrMove(fresh, path);
  else if (after)
    displace(swap, () => {
      linkOrMove(path, old);
      renameSync(fresh, path);
    });
}

async function swapEach(swaps: Swap[], act: (swap: Swap) => void): Promise<void> {
  for (const [at, swap] of swaps.entries()) {
    if (at % RENAMES_AT_ONCE === RENAMES_AT_ONCE - 1) await yieldToOthers();
    try {
      act(swap);
    } catch (error) {
      if (['EEXIST', 'ENOTEMPTY', 'ENOENT'].includes(codeOf(error) ?? '')) refuse(swap.name, BEING_WRITTEN);
      if (['EACCES', 'EPERM', 'EROFS'].includes(codeOf(error) ?? '')) refuse(swap.name, 'is not yours to write');
      throw error;
    }
  }
}

/** Carries out a begun entry's steps. `seen` has each file's stats from before its bytes were kept. */
export async function swapFiles(entry: Entry, seen: Map<string, Stats | undefined>): Promise<void> {
  const swaps = entry.record.steps.map((step, at) => ({
    ...step,
    path: fileAt(entry.record.root, step.name),
    old: stagedAs(entry, 'old', at),
    fresh: stagedAs(entry, 'new', at),
    seen: seen.get(step.name),
  }));
  if (swaps.length === 0) return;
  await makeStaging(entry);
  await forEachFile(swaps, async ({ after, fresh, seen }) => after && makeFile(entry, after, fresh, seen));
  // Putting a folder back would need room, which the disk may not have by then.
  for (const [at, { before }] of swaps.entries())
    if (before?.type === 'folder') await mkdir(stagedAs(entry, 'back', at));
  // The steps are in the order of their names, so a folder comes before what is in it.
  await swapEach(swaps.toReversed(), clear);
  await swapEach(swaps, place);
}

/** Says whether what is now at a step's name, or the lack of anything, is the write's own doing. */
export type IsOurs = (step: Step, now: FileState | undefined, at: number) => boolean | Promise<boolean>;

function isSwapped(entry: Entry): IsOurs {
  // `git clean -x` may have taken the staging folder after a crash.
  const hasStaging = existsSync(stagingOf(entry));
  return ({ before, after }, now, at) => {
    if (hasStaging && isLeaf(before) && !statsAt(stagedAs(entry, 'old', at))) return false;
    return now ? isSameState(now, after) : hasStaging || !after;
  };
}

/** Takes away what the write put at a name. A file that it replaced goes back in the same rename. */
function takeAway(entry: Entry, at: number, path: Buffer, now: FileState, before: FileState | undefined): void {
  const old = stagedAs(entry, 'old', at);
  if (now.type === 'folder') rmdirSync(path);
  else if (isLeaf(before) && statsAt(old)) renameSync(old, path);
  else unlinkSync(path);
}

/** Gives whether the name was free. */
async function putBack(entry: Entry, at: number, name: string, before: FileState): Promise<boolean> {
  const { root } = entry.record;
  const [path, old, back] = [fileAt(root, name), stagedAs(entry, 'old', at), stagedAs(entry, 'back', at)];
  if (isLeaf(before) && !statsAt(old)) {
    await makeStaging(entry);
    await rm(back, { force: true });
    await makeFile(entry, before, back);
  }
  if (statsAt(path) || !foldersOf(name).every((folder) => statsAt(fileAt(root, folder))?.isDirectory())) return false;
  if (before.type === 'folder' && !statsAt(back)) mkdirSync(path);
  else renameSync(statsAt(old) ? old : back, path);
  if (before.type === 'folder') chmodSync(path, before.mode);
  return true;
}

/** A file that was moved aside and cannot go back may have been written to at the last moment, so it is kept anew. */
async function keptAgain(entry: Entry, at: number, step: Step): Promise<Step> {
  const before = await new Survey(stagingOf(entry)).stateOf(`old-${at}`, entry.kept);
  return { ...step, before: before ?? step.before };
}

/**
 * Puts back what an unfinished write has changed. It is safe to repeat. Gives the steps that it had to leave, because
 * something else has written there since.
 */
export async function rollBack(entry: Entry, isOurs: IsOurs = isSwapped(entry)): Promise<Step[]> {
  const { root, steps } = entry.record;
  await rm(join(stagingOf(entry), RESERVE), { force: true });
  const [emptied, left] = [new Set<number>(), new Set<number>()];
  const survey = new Survey(root);
  for (const [at, step] of [...steps.entries()].reverse()) {
    const [path, stats] = [fileAt(root, step.name), await survey.statsOf(step.name)];
    const now = await survey.stateOf(step.name);
    const old = statsAt(stagedAs(entry, 'old', at));
    if (isSameState(now, step.before) || (old && old.ino === stats?.ino)) continue;
    const isOwnDoing = (await isOurs(step, now, at)) && (!isLeaf(now) || stampOf(statsAt(path)) === stampOf(stats));
    const canGo = isOwnDoing && (now?.type !== 'folder' || readdirSync(path).length === 0);
    if (canGo && now) takeAway(entry, at, path, now, step.before);
    if (canGo && !(isLeaf(now) && old)) emptied.add(at);
    // With no file moved aside, a write of our own never reached this name.
    if (!canGo && step.before && (old || (entry.record.merge && isLeaf(step.before)))) left.add(at);
  }
  const stuck: Step[] = [];
  for (const [at, step] of steps.entries()) {
    const isBlocked = emptied.has(at) && step.before && !(await putBack(entry, at, step.name, step.before));
    if (left.has(at) || (isBlocked && isLeaf(step.before))) stuck.push(await keptAgain(entry, at, step));
  }
  return stuck;
}

export async function concludeFiles(entry: Entry): Promise<Ending> {
  const left = await rollBack(entry);
  return { isMade: false, left: left.length > 0 ? left : undefined };
}
