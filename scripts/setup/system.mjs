import { spawnSync } from 'node:child_process';
import { fail, isOnPath, isRoot, run } from './run.mjs';

/** The packages behind Electron's shared libraries, an emoji font, and a display for tests. */
const INSTALLERS = [
  {
    command: ['apt-get', 'install', '-y', '--no-install-recommends'],
    libraries: ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'fonts-noto-color-emoji'],
    display: ['xvfb'],
  },
  {
    command: ['dnf', 'install', '-y'],
    libraries: ['gtk3', 'nss', 'alsa-lib', 'mesa-libgbm', 'google-noto-color-emoji-fonts'],
    display: ['xorg-x11-server-Xvfb'],
  },
  {
    command: ['pacman', '-S', '--needed', '--noconfirm'],
    libraries: ['gtk3', 'nss', 'alsa-lib', 'mesa', 'noto-fonts-emoji'],
    display: ['xorg-server-xvfb'],
  },
];

export const hasDisplay = process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

/**
 * Installs what Electron needs from the system when root; otherwise prints the command that does.
 * @param {string} electron the executable
 * @param {{virtualDisplay: boolean}} needs
 * @returns {void}
 */
export function ensureSystemPackages(electron, { virtualDisplay }) {
  if (process.platform !== 'linux') return;
  const linked = spawnSync('ldd', [electron], { encoding: 'utf8' }).stdout ?? '';
  const libraries = [...new Set(linked.match(/\S+(?= => not found)/g))];
  const programs = virtualDisplay ? ['Xvfb'].filter((program) => !isOnPath(program)) : [];
  const missing = [...libraries, ...programs].join(', ');
  if (!missing) return;

  const installer = INSTALLERS.find(({ command }) => isOnPath(command[0] ?? ''));
  if (!installer) fail(`install these with your package manager, then try again: ${missing}`);
  const [program = '', ...flags] = installer.command;
  const isApt = program === 'apt-get';
  if (isApt && isRoot) run(program, ['update', '-qq']);
  const packages = [...(libraries.length ? installer.libraries : []), ...(programs.length ? installer.display : [])];
  const args = [...flags, ...(isApt ? packages.map(currentDebianName) : packages)];
  if (!isRoot) fail(`this machine lacks ${missing}. Run this, then try again:\n  sudo ${program} ${args.join(' ')}`);
  console.log(`Installing system packages: ${packages.join(' ')}`);
  run(program, args, { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
}

/**
 * Debian 13 and Ubuntu 24.04 added "t64" to some library names.
 * @param {string} name
 * @returns {string}
 */
function currentDebianName(name) {
  return spawnSync('apt-cache', ['show', `${name}t64`]).status === 0 ? `${name}t64` : name;
}
