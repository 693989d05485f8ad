import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));
/** For what the tests fetch or build once. npm leaves this folder alone. */
export const cache = join(root, 'node_modules', '.cache');
export const isRoot = process.getuid?.() === 0;

/**
 * Prints what went wrong and ends the script.
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(`recto: ${message}`);
  process.exit(1);
}

/**
 * Runs a program on this terminal, and ends the script with its exit code if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 * @returns {void}
 */
export function run(program, args, options = {}) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: 'inherit', ...options });
  if (error) fail(`could not run ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * @param {string[]} args
 * @param {string} [cwd]
 * @returns {void}
 */
export function npm(args, cwd = root) {
  // On Windows npm is a .cmd file, which only a shell can start.
  run('npm', args, { cwd, shell: process.platform === 'win32' });
}

/**
 * @param {string} program
 * @returns {boolean}
 */
export function isOnPath(program) {
  return spawnSync('sh', ['-c', 'command -v "$0"', program]).status === 0;
}
