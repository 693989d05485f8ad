// Git records no permissions but "executable", so a private file that was deleted would come back readable by all.
// This remembers which files and folders were private when they were last seen.
import { lstatSync, type Stats } from 'node:fs';
import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { z } from 'zod';
import type { Checkout } from './checkout';
import { type DirtyFile, permissionsOf } from './file-stats';
import { indexStampOf } from './index-entries';
import { fileAt, foldersOf } from './names';

const READABLE_BY_ALL = 0o044;
const FILES_AT_ONCE = 2000;
const Notes = z.array(z.tuple([z.string(), z.int()]));

export function privateNotesOf(root: string): string {
  return `${root} private`;
}

export function isPrivate(mode: number): boolean {
  return (mode & READABLE_BY_ALL) !== READABLE_BY_ALL;
}

/** By name, their permissions. */
export function privateFilesIn({ root, store }: Checkout): Promise<Map<string, number>> {
  const subject = privateNotesOf(root);
  return store.rememberLatest(subject, [], async () => new Map(await store.readNotes(subject, Notes)));
}

function statsAt(root: string, name: string): Stats | undefined {
  try {
    // Many times faster than the asynchronous call, which matters in a large repository.
    return lstatSync(fileAt(root, name));
  } catch {
    return undefined;
  }
}

/** `dirty` are a snapshot's files. Git lists a file there once its permissions change, until its index is next written. */
export async function notePrivateFiles(checkout: Checkout, dirty: DirtyFile[]): Promise<void> {
  const { root, look, store } = checkout;
  const known = await privateFilesIn(checkout);
  let hasChanged = false;
  const note = (name: string, stats: Stats | undefined): void => {
    const mode = stats && isPrivate(stats.mode) ? permissionsOf(stats) : undefined;
    if (!stats || known.get(name) === mode) return;
    hasChanged = true;
    if (mode === undefined) known.delete(name);
    else known.set(name, mode);
  };
  await store.rememberLatest(`permissions ${root}`, [await indexStampOf(checkout)], async () => {
    const files = await look.fields(['ls-files', '-z']);
    for (const [at, name] of [...new Set(files.flatMap(foldersOf)), ...files].entries()) {
      if (at % FILES_AT_ONCE === 0) await yieldToOthers();
      note(name, statsAt(root, name));
    }
  });
  for (const { name, stats, isTracked } of dirty) if (isTracked) note(name, stats);
  if (hasChanged) await store.writeNotes(privateNotesOf(root), [...known]);
}
