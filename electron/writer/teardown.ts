// A tear-down is the user's own command, but Recto starts it as a part of a removal that can be undone. So the files that
// no commit holds are kept first, and what it deleted or changed of them becomes a write like any other.
import { basename, join } from 'node:path';
import { codeOf } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import type { Worktree } from '@shared/workspace';
import { foldersOf, nameOf, pathOf } from '../git/names';
import { byName, forEachFile, isSameState, type Step, Survey } from './file-states';
import { sizeOfFolder } from './folders';
import type { Entry, Journal } from './journal';

/** Saves a finished entry with the steps that `stepsOf` keeps in it. If that fails, no entry is left. */
async function withNewEntry(
  journal: Journal,
  { dir, branch }: Worktree,
  stepsOf: (entry: Entry) => Promise<Step[]>,
): Promise<Entry> {
  const entry = await journal.create({ kind: 'teardown', subject: branch ?? basename(dir), root: dir });
  try {
    await entry.save({ steps: await stepsOf(entry) }, 'done');
    return entry;
  } catch (error) {
    await entry.discard();
    throw error;
  }
}

/** A server that is still running may delete its own files, and a container's may be another user's. */
function passOver(error: unknown): undefined {
  if (codeOf(error) !== 'ENOENT' && codeOf(error) !== 'EACCES') throw error;
}

/** The paths that no commit holds, without the largest ones if together they are over the limit. */
async function pathsToKeep({ dir, risks }: Worktree): Promise<Set<string>> {
  const survey = new Survey(dir);
  const sized = await forEachFile([...risks.uncommitted, ...risks.ignored], async (listed) => {
    const path = listed.replace(/\/$/, '');
    const stats = await survey.statsOf(nameOf(path));
    return {
      path,
      bytes: stats?.isDirectory() ? await sizeOfFolder(join(dir, path), LIMITS.keptBytes) : (stats?.size ?? 0),
    };
  });
  let room: number = LIMITS.keptBytes;
  const fitting = new Set<string>();
  for (const { path, bytes } of sized.sort((a, b) => a.bytes - b.bytes)) {
    room -= bytes;
    if (room >= 0) fitting.add(path);
  }
  return fitting;
}

/** The names at and under these paths. They are found by reading folders, since a path cannot spell every name. */
async function namesUnder(survey: Survey, paths: Set<string>): Promise<string[]> {
  const onTheWay = new Set([...paths].flatMap(foldersOf));
  const found: string[] = [];
  const folders = [{ folder: '', isKept: false }];
  for (const { folder, isKept: isInKept } of folders)
    for (const name of (await survey.namesIn(folder).catch(passOver)) ?? []) {
      const isKept = isInKept || paths.has(pathOf(name));
      const stats = isKept || onTheWay.has(pathOf(name)) ? await survey.statsOf(name) : undefined;
      if (stats?.isDirectory()) folders.push({ folder: name, isKept });
      // A socket or a pipe holds no bytes.
      if (isKept && (stats?.isDirectory() || stats?.isFile() || stats?.isSymbolicLink())) found.push(name);
    }
  return found;
}

/** Until `noteTearDown` the entry has every file as deleted, so that after a crash Undo brings back any that is missing. */
export async function keepForTearDown(journal: Journal, worktree: Worktree): Promise<Entry> {
  const survey = new Survey(worktree.dir);
  const names = await namesUnder(survey, await pathsToKeep(worktree));
  return withNewEntry(journal, worktree, async ({ kept }) => {
    const steps = await forEachFile(names, async (name) => ({
      name,
      before: await survey.stateOf(name, kept).catch(passOver),
    }));
    return steps.filter(({ before }) => before).sort(byName);
  });
}

/** A new entry with these steps of `all`, and with what is at their names now. */
async function keepChanged(journal: Journal, worktree: Worktree, all: Entry, changed: Step[]): Promise<Entry> {
  const survey = new Survey(worktree.dir);
  return withNewEntry(journal, worktree, ({ kept }) =>
    forEachFile(changed, async ({ name, before }) => ({
      name,
      before: before?.type === 'file' ? { ...before, ...(await kept.add(all.kept.blocksOf(before))) } : before,
      after: await survey.stateOf(name, kept),
    })),
  );
}

/** Gives an entry with just the files that the tear-down has deleted or changed, if there are any. */
export async function noteTearDown(journal: Journal, worktree: Worktree, all: Entry): Promise<Entry | undefined> {
  const survey = new Survey(worktree.dir);
  const states = await forEachFile(all.record.steps, ({ name }) => survey.stateOf(name));
  const changed = all.record.steps.filter(({ before }, at) => !isSameState(before, states[at]));
  const entry = changed.length > 0 ? await keepChanged(journal, worktree, all, changed) : undefined;
  await all.discard();
  return entry;
}
