import { rename } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { codeOf } from '@shared/errors';

/** About ten seconds in all. */
const WAITS_MS = [10, 20, 40, 80, 160, 320, 640, 1280, 2560, 5120];
const HELD_OPEN = ['EPERM', 'EACCES', 'EBUSY'];

/** On Windows a rename fails for as long as a virus scanner or an indexer has either file open. */
export async function renamePatiently(
  from: string,
  to: string,
  platform: NodeJS.Platform = process.platform,
): Promise<void> {
  for (const waitMs of platform === 'win32' ? WAITS_MS : []) {
    try {
      return await rename(from, to);
    } catch (error) {
      if (!HELD_OPEN.includes(codeOf(error) ?? '')) throw error;
    }
    await delay(waitMs);
  }
  await rename(from, to);
}
