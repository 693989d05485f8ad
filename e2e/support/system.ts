// What differs between the systems that the unit tests run on.
import { quoteWord } from '@shared/quote';

/** It has no permission bits and runs no `#!` script, and the pid that Git's `sh` prints there is not the system's. */
export const isWindows = process.platform === 'win32';

/** Past every limit, and more than a test could read in its time. It takes no room, except on NTFS. */
export const HUGE_BYTES = (isWindows ? 3 : 600) * 2 ** 30;

/** Whether a file can have this name, which is its bytes as Latin-1. */
export function canBeNamed(name: string): boolean {
  const bytes = Buffer.from(name, 'latin1');
  if (process.platform !== 'linux' && !Buffer.from(bytes.toString()).equals(bytes)) return false;
  return !isWindows || !/[\t\n"*:<>?\\|]/.test(name);
}

/** A path as one word of a git hook or filter, which `sh` runs on every system. */
export function shWord(path: string): string {
  return quoteWord(isWindows ? path.replaceAll('\\', '/') : path);
}
