// Git looks at a file and replaces it a moment later, and what is written in between would go with the old file. So the
// files are held open while git runs. Unlike a hard link, that changes nothing that git goes by.
import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import { fileAt } from '../git/names';
import { forEachFile, type Step } from './file-states';
import type { Entry } from './journal';

/** Windows cannot make a file anew while its old one is open. Elsewhere this leaves descriptors for everything else. */
const MOST_HELD = process.platform === 'win32' ? 0 : 500;

/**
 * Runs `work`, in which git replaces the files of the entry's steps. A file that was written to as it went is then kept
 * again, as the step's `before`. Gives the names of such files.
 */
export async function keepingLateWrites(entry: Entry, work: () => Promise<void>): Promise<string[]> {
  const { root, steps } = entry.record;
  const held = await forEachFile(
    steps.filter(({ before }) => before?.type === 'file').slice(0, MOST_HELD),
    async (step) => {
      const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
      const file = await open(fileAt(root, step.name), flags).catch(() => undefined);
      return { step, file, seen: await file?.stat() };
    },
  );
  try {
    await work();
    const late = new Map<string, Step>();
    await forEachFile(held, async ({ step, file, seen }) => {
      const now = await file?.stat();
      const isWritten = now?.size !== seen?.size || now?.mtimeMs !== seen?.mtimeMs;
      if (!file || !isWritten || now?.nlink !== 0 || step.before?.type !== 'file') return;
      const kept = await entry.kept.add(file.createReadStream({ start: 0, autoClose: false }));
      late.set(step.name, { ...step, before: { ...step.before, ...kept } });
    });
    if (late.size > 0) await entry.save({ steps: entry.record.steps.map((step) => late.get(step.name) ?? step) });
    return [...late.keys()];
  } finally {
    await Promise.all(held.map(({ file }) => file?.close()));
  }
}
