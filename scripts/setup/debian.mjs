// Debian's packages, unpacked and not installed, which needs no root.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { cache, isOnPath, isRoot } from './run.mjs';

/**
 * @param {string} program
 * @param {string[]} args
 * @param {string} [cwd]
 * @returns {boolean}
 */
export function succeeds(program, args, cwd) {
  return spawnSync(program, args, { cwd }).status === 0;
}

/**
 * @param {string} spec
 * @param {string} parent
 * @returns {string} the package's folder in `parent`, which is empty if that failed
 */
export function unpack(spec, parent) {
  const folder = join(parent, spec);
  mkdirSync(folder, { recursive: true });
  if (succeeds('apt-get', ['download', spec], folder))
    succeeds('dpkg-deb', ['-x', ...readdirSync(folder), '.'], folder);
  return folder;
}

/** @returns {string | undefined} the system's gh, which is far older than the current one, unless it cannot be had */
export function ensureOldGh() {
  const parent = join(cache, 'debian');
  const path = join(parent, 'gh', 'usr', 'bin', 'gh');
  if (existsSync(path)) return path;
  if (isOnPath('apt-get')) {
    console.error('Fetching gh from Debian');
    rmSync(join(parent, 'gh'), { recursive: true, force: true });
    if (isRoot) spawnSync('apt-get', ['update', '-qq']);
    unpack('gh', parent);
    if (existsSync(path)) return path;
  }
  console.error('The tests that need an old gh are skipped: apt-get could not fetch one.');
  return undefined;
}
