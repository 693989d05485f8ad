import { accessSync, constants, mkdirSync } from 'node:fs';
import type { DatabaseSync } from 'node:sqlite';
import { codeOf, messageOf } from '@shared/errors';
import type { Home } from './home';

const SQLITE_BUSY = 5;
const CAUSES = new Map([
  ['EACCES', 'you have no permission to write there'],
  ['EPERM', 'you have no permission to write there'],
  ['EROFS', 'its disk is read-only'],
  ['ENOTDIR', 'a part of its path is a file'],
  ['EEXIST', 'it is a file'],
]);

/** Collected, a database would close and let go of its lock. */
const held: DatabaseSync[] = [];

/** Makes the data folder, or one inside it, and throws an error that names it and the cause if it cannot be written. */
export function ensureWritable(home: Home, ...segments: string[]): void {
  try {
    mkdirSync(home.path(...segments), { recursive: true, mode: 0o700 });
    for (const folder of [home.root, home.path(...segments)]) accessSync(folder, constants.W_OK);
  } catch (error) {
    const cause = CAUSES.get(codeOf(error) ?? '') ?? messageOf(error);
    throw new Error(
      `The data folder ${home.root} cannot be written: ${cause}. Mend that, or set RECTO_HOME to another.`,
    );
  }
}

/**
 * Takes the data folder for the rest of this process's life; false if another has it. Node has no file lock of its own,
 * and SQLite's is the system's, which even `kill -9` releases.
 */
export function lockHome(home: Home): boolean {
  ensureWritable(home, 'run');
  // node:sqlite warns that it is experimental.
  process.removeAllListeners('warning');
  const database = new (process.getBuiltinModule('node:sqlite').DatabaseSync)(home.path('run', 'core.lock'));
  try {
    database.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
    held.push(database);
    return true;
  } catch (error) {
    database.close();
    if ((error as { errcode?: number }).errcode === SQLITE_BUSY) return false;
    throw error;
  }
}
