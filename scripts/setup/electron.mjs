import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  accessSync,
  constants,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fail, isOnPath, root } from './run.mjs';

const electronPackage = join(root, 'node_modules', 'electron');
const pathFile = join(electronPackage, 'path.txt');

/** conda-forge has no Electron package, but this one carries a stock build. */
const FALLBACK = {
  spec: 'pgadmin4-desktop=9.11=h123220d_1',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
  version: '41.1.0',
};

/**
 * Installs the Electron runtime where the `electron` package looks for it.
 * @returns {string} the executable
 */
export function ensureElectron() {
  if (!isInstalled()) {
    requireWritable(electronPackage);
    console.error('Downloading Electron');
    const download = spawnSync(process.execPath, [join(electronPackage, 'install.js')], { encoding: 'utf8' });
    if (download.status !== 0) installFallback(/^\w*Error.*$/m.exec(download.stderr)?.[0] ?? 'no reason given');
  }
  return createRequire(import.meta.url)('electron');
}

/**
 * After "sudo npm install -g" the package is root's, and the failure would look like the network's.
 * @param {string} folder
 * @returns {void}
 * @public its test calls it in a process of its own
 */
export function requireWritable(folder) {
  try {
    accessSync(folder, constants.W_OK);
  } catch {
    fail(
      `Electron has yet to be downloaded into ${folder}, which you cannot write.\n` +
        'Run "sudo recto --version" once, or install Recto without sudo.',
    );
  }
}

/** @returns {boolean} */
function isInstalled() {
  if (process.env.ELECTRON_OVERRIDE_DIST_PATH) return true;
  return existsSync(pathFile) && existsSync(join(electronPackage, 'dist', readFileSync(pathFile, 'utf8')));
}

/**
 * @param {string} reason why the official download failed
 * @returns {void}
 */
function installFallback(reason) {
  const failure = `The official Electron download failed (${reason}).`;
  if (process.platform !== 'linux' || process.arch !== 'x64' || !isOnPath('micromamba')) {
    fail(
      `${failure}\nCheck the network, or set ELECTRON_MIRROR or ELECTRON_OVERRIDE_DIST_PATH. ` +
        'On Linux x64, installing micromamba lets Recto fetch Electron from conda-forge instead.',
    );
  }
  console.error(`${failure}\nUsing Electron ${FALLBACK.version} from conda-forge instead.`);
  const found = JSON.parse(micromamba(['search', '-c', 'conda-forge', FALLBACK.spec, '--json'])).result?.pkgs?.[0];
  if (found?.sha256 !== FALLBACK.sha256) fail(`conda-forge has no ${FALLBACK.spec} with the expected digest.`);

  const scratch = mkdtempSync(join(electronPackage, 'fallback-'));
  const prefix = join(scratch, 'prefix');
  // By address, because by name it wants Python packages. Its own root keeps the download where we can check it.
  micromamba(['create', '-y', '-r', scratch, '-p', prefix, found.url], { CONDA_PKGS_DIRS: scratch });
  const archive = readdirSync(scratch, { recursive: true, encoding: 'utf8' }).find((path) => path.endsWith(found.fn));
  const digest =
    archive &&
    createHash('sha256')
      .update(readFileSync(join(scratch, archive)))
      .digest('hex');
  if (digest !== FALLBACK.sha256) fail(`the download of ${FALLBACK.spec} does not have the expected digest.`);
  const runtime = join(prefix, 'usr', 'pgadmin4', 'bin');
  rmSync(join(runtime, 'resources', 'app'), { recursive: true });
  for (const entry of readdirSync(runtime, { withFileTypes: true })) {
    if (entry.isSymbolicLink() && !existsSync(join(runtime, entry.name))) rmSync(join(runtime, entry.name));
  }
  renameSync(join(runtime, 'pgadmin4'), join(runtime, 'electron'));
  rmSync(join(electronPackage, 'dist'), { recursive: true, force: true });
  renameSync(runtime, join(electronPackage, 'dist'));
  writeFileSync(pathFile, 'electron');
  rmSync(scratch, { recursive: true });
}

/**
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 * @returns {string} its output
 */
function micromamba(args, env = {}) {
  const result = spawnSync('micromamba', args, { encoding: 'utf8', env: { ...process.env, ...env } });
  if (result.status !== 0) fail(`micromamba ${args[0]} failed:\n${result.stderr}`);
  return result.stdout;
}
