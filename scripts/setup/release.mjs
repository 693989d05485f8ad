import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cache, fail, npm, root, run } from './run.mjs';

/** Recto 0.1.0, whose sessions must carry on under every later version. */
const COMMIT = '4300cbab36286eb2e38211e02a0a5d49c96b5922';
/** Leaving out what only checks or packages that version saves most of the download. */
const NOT_FOR_BUILDING = /^(@(axe-core|biomejs|playwright|types)\/.*|electron-builder|fast-check|typescript|vitest)$/;
/** All that the built app reads. */
const APP_FILES = ['package.json', 'out', 'node_modules/node-pty'];

/**
 * Builds the released version once, with the packages of its own lock file, for the upgrade test.
 * @returns {string} the app's folder, to be run by our Electron
 */
export function ensureRelease() {
  const app = join(cache, `recto-${COMMIT.slice(0, 7)}`);
  if (existsSync(app)) return app;
  if (spawnSync('git', ['cat-file', '-e', COMMIT], { cwd: root }).status !== 0) {
    fail(
      `the upgrade test builds commit ${COMMIT.slice(0, 7)}, which this copy of the repository lacks.\n` +
        'In a shallow clone, run "git fetch --unshallow", then try again.',
    );
  }

  console.log(`Building commit ${COMMIT.slice(0, 7)} for the upgrade test`);
  // Outside the repository, where it cannot pick up one of today's packages.
  const source = mkdtempSync(join(tmpdir(), 'recto-release-'));
  process.once('exit', () => rmSync(source, { recursive: true, force: true }));
  run('git', ['archive', '--output', join(source, 'source.tar'), COMMIT]);
  run('tar', ['-xf', 'source.tar'], { cwd: source });
  dropUnusedPackages(join(source, 'package.json'));
  npm(['install', '--include=dev', '--ignore-scripts', '--prefer-offline', '--loglevel=error'], source);
  npm(['run', '--silent', 'build'], source);

  // Renamed last, so that an interrupted copy is never taken for the app.
  const partial = `${app}.partial`;
  for (const path of APP_FILES) cpSync(join(source, path), join(partial, path), { recursive: true });
  renameSync(partial, app);
  return app;
}

/**
 * @param {string} path a package.json
 * @returns {void}
 */
function dropUnusedPackages(path) {
  const manifest = JSON.parse(readFileSync(path, 'utf8'));
  for (const name of Object.keys(manifest.devDependencies)) {
    if (NOT_FOR_BUILDING.test(name)) delete manifest.devDependencies[name];
  }
  writeFileSync(path, JSON.stringify(manifest));
}
