import type { Stats } from 'node:fs';
import { lstat } from 'node:fs/promises';
import { fileAt } from './names';

export function statsOf(root: string, name: string): Promise<Stats | undefined> {
  return lstat(fileAt(root, name)).catch(() => undefined);
}

/** A stamp that differs once the file has been written to, replaced or removed. */
export function stampOf(stats: Stats | undefined): string {
  return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : 'gone';
}

export function permissionsOf({ mode }: Stats): number {
  return mode & 0o7777;
}

/** A file that may differ from git's index. With no `stats` it is gone. */
export interface DirtyFile {
  name: string;
  stats?: Stats;
  isTracked?: boolean;
  /** The file has become, or ceased to be, executable or a link. */
  hasNewMode?: boolean;
}
