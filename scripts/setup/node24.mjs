import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { cache, isOnPath } from './run.mjs';

const prefix = join(cache, 'node24');
const installed = join(prefix, process.platform === 'win32' ? 'node.exe' : 'bin/node');

/**
 * Finds or installs a Node 24 that is not Electron's, for the tests that run the core without Electron.
 * @returns {string | undefined} the executable, unless there is none to be had
 */
export function ensureNode24() {
  if (!process.versions.electron && Number.parseInt(process.versions.node, 10) >= 24) return process.execPath;
  if (spawnSync(installed, ['--version']).status === 0) return installed;
  if (!isOnPath('micromamba')) return skip('micromamba, which could fetch one, is not installed.');

  console.log('Installing Node 24 from conda-forge');
  // micromamba refuses a folder that an interrupted install left behind.
  rmSync(prefix, { recursive: true, force: true });
  const args = ['create', '-y', '-p', prefix, '--override-channels', '-c', 'conda-forge', 'nodejs=24'];
  const { status, stderr } = spawnSync('micromamba', args, { encoding: 'utf8' });
  return status === 0 ? installed : skip(`micromamba could not fetch one:\n${stderr}`);
}

/**
 * @param {string} reason
 * @returns {undefined}
 */
function skip(reason) {
  console.error(
    `The tests that need a plain Node 24 are skipped: this is Node ${process.versions.node}, and ${reason}`,
  );
}
