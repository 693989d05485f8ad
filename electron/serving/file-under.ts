import { join } from 'node:path';

/** The file of `folder` that the path in an address names, and nothing outside it. */
export function fileUnder(folder: string, path: string): string | undefined {
  return /^(\/\w[\w.-]*)+$/.test(path) ? join(folder, path) : undefined;
}
