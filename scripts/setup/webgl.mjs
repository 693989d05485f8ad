import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { succeeds, unpack } from './debian.mjs';
import { cache, isOnPath, isRoot } from './run.mjs';

/** A copy of the runtime, so that no other test and no benchmark draws with these libraries. */
const runtime = join(cache, 'electron-webgl');
const scratch = `${runtime}.partial`;
const LIBRARIES = ['libEGL.so', 'libGLESv2.so', 'libvk_swiftshader.so', 'libvulkan.so.1'];
/** Later releases of Chromium have ANGLE inside the executable, and an empty library in its place. */
const SMALLEST_ANGLE_BYTES = 1024 * 1024;

/**
 * Finds or makes an Electron that can draw WebGL in software. The official one can; conda-forge's lacks the libraries.
 * @param {string} electron the executable
 * @returns {string | undefined} such an executable, unless there is none to be had
 */
export function ensureWebgl(electron) {
  const folder = dirname(electron);
  if (process.platform !== 'linux' || existsSync(join(folder, 'libGLESv2.so'))) return electron;
  const copy = join(runtime, basename(electron));
  if (existsSync(copy) && statSync(copy).size === statSync(electron).size) return copy;
  if (!isOnPath('apt-get')) return skip('apt-get, which could fetch them, is not installed.');

  console.log('Fetching WebGL libraries from Debian');
  for (const path of [runtime, scratch]) rmSync(path, { recursive: true, force: true });
  if (isRoot) spawnSync('apt-get', ['update', '-qq']);
  const libraries = fetchLibraries();
  const staged = join(scratch, 'runtime');
  const isCopied = libraries && ['-al', '-a'].some((flags) => succeeds('cp', [flags, '-fT', folder, staged]));
  if (isCopied) {
    for (const path of libraries) renameSync(path, join(staged, basename(path)));
    renameSync(staged, runtime);
  }
  rmSync(scratch, { recursive: true, force: true });
  if (isCopied) return copy;
  return skip(libraries ? `${folder} could not be copied.` : 'no chromium-common that apt-get could fetch has them.');
}

/** @returns {string[] | undefined} their paths */
function fetchLibraries() {
  const listed = spawnSync('apt-cache', ['madison', 'chromium-common'], { encoding: 'utf8' }).stdout ?? '';
  const oldestFirst = [...new Set(listed.match(/(?<=\| )\d\S*/g))].reverse();
  for (const version of oldestFirst) {
    const folder = join(unpack(`chromium-common=${version}`, scratch), 'usr', 'lib', 'chromium');
    const size = statSync(join(folder, 'libGLESv2.so'), { throwIfNoEntry: false })?.size ?? 0;
    if (size < SMALLEST_ANGLE_BYTES) continue;
    // Debian's ANGLE is linked with this.
    const extra = unpack('libxnvctrl0', scratch);
    const linked = readdirSync(extra, { recursive: true, encoding: 'utf8' }).filter((path) => path.includes('.so'));
    if (linked.length === 0) return undefined;
    return [...LIBRARIES.map((name) => join(folder, name)), ...linked.map((path) => join(extra, path))];
  }
  return undefined;
}

/**
 * @param {string} reason
 * @returns {undefined}
 */
function skip(reason) {
  console.error(`The WebGL tests are skipped: this Electron lacks the GL libraries, and ${reason}`);
}
