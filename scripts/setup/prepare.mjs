import { existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensureElectron } from './electron.mjs';
import { checkNode, ensurePackages } from './packages.mjs';
import { fail, npm, root } from './run.mjs';
import { ensureSystemPackages, hasDisplay } from './system.mjs';

const BUILD_INPUTS = [
  'electron',
  'renderer',
  'shared',
  'resources',
  'package-lock.json',
  'electron.vite.config.ts',
  'vite.phone.config.mts',
];

/**
 * Installs whatever is missing to run the app.
 * @param {{virtualDisplay: boolean}} needs
 * @returns {string} the Electron executable
 */
export function prepare(needs) {
  checkNode();
  ensurePackages(root);
  const electron = ensureElectron();
  ensureSystemPackages(electron, needs);
  return electron;
}

/** @returns {void} */
export function requireDisplay() {
  if (hasDisplay) return;
  fail(
    'there is no display to open the window on (DISPLAY and WAYLAND_DISPLAY are unset).\n' +
      'Run this from a desktop session or over "ssh -X". For a hidden window, use "xvfb-run -a npm start".',
  );
}

/** @returns {void} */
export function ensureBuild() {
  const stamp = join(root, 'out', '.built');
  const builtAt = existsSync(stamp) ? statSync(stamp).mtimeMs : 0;
  if (!BUILD_INPUTS.some((input) => changedSince(join(root, input), builtAt))) return;
  npm(['run', '--silent', 'build']);
  writeFileSync(stamp, '');
}

/**
 * @param {string} path
 * @param {number} timeMs
 * @returns {boolean}
 */
function changedSince(path, timeMs) {
  if (path.endsWith('.test.ts')) return false;
  const stats = statSync(path);
  if (stats.mtimeMs > timeMs) return true;
  return stats.isDirectory() && readdirSync(path).some((name) => changedSince(join(path, name), timeMs));
}
