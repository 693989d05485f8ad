import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fail, npm, root } from './run.mjs';

/** @returns {void} */
export function checkNode() {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    fail(`Node 20.19 or later is needed, and this is ${process.versions.node}.`);
  }
}

/**
 * Installs a folder's npm packages unless they already match its lock file.
 * @param {string} folder
 * @returns {void}
 */
export function ensurePackages(folder) {
  const lock = readFileSync(join(folder, 'package-lock.json'));
  const digest = createHash('sha256').update(lock).digest('hex');
  const stamp = join(folder, 'node_modules', '.installed-lock');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  console.log(`Installing npm packages in ./${relative(root, folder)}`);
  // Not `npm ci`, which refuses a lock file that lacks another platform's optional binary.
  npm(['install', '--no-save', '--include=dev', '--loglevel=error'], folder);
  writeFileSync(stamp, digest);
}
