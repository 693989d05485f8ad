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

/** Each program's package. */
const TEST_PROGRAMS = {
  zsh: 'zsh',
  fish: 'fish',
  direnv: 'direnv',
  // Presses keys as a keyboard does, on any layout.
  xdotool: 'xdotool',
  // Makes a certificate for the preview's test.
  openssl: 'openssl',
  // Claude Code's sandbox needs these two, and so does the machine that stands in for a host.
  bwrap: 'bubblewrap',
  socat: 'socat',
  'git-lfs': 'git-lfs',
  // The phone's browser, and what has it trust the proxy's certificate.
  chromium: 'chromium',
  certutil: 'libnss3-tools',
  // Safari's engine.
  WebKitWebDriver: 'webkit2gtk-driver',
  // Builds the program that shows ssh's questions on Windows.
  mcs: 'mono-mcs',
};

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
  const names = isApt ? packages.map(currentDebianName) : packages;
  if (!isRoot)
    fail(`this machine lacks ${missing}. Run this, then try again:\n  sudo ${[program, ...flags, ...names].join(' ')}`);
  install(program, flags, names);
}

/**
 * Installs the shells and tools that some tests need, when root. Otherwise it says that those tests are skipped.
 * @param {string[]} [more] other programs, each in the package of its name
 * @returns {void}
 */
export function ensureTestPrograms(more = []) {
  if (process.platform !== 'linux') return;
  const packages = [...Object.entries(TEST_PROGRAMS), ...more.map((name) => [name, name])].flatMap(
    ([program = '', name = '']) => (isOnPath(program) ? [] : name),
  );
  if (packages.length === 0) return;
  const [program, ...flags] = INSTALLERS.find(({ command }) => isOnPath(command[0] ?? ''))?.command ?? [];
  if (!program || !isRoot) {
    const how = program ? ` To run them: sudo ${[program, ...flags, ...packages].join(' ')}` : '';
    console.error(`The tests that need ${packages.join(', ')} are skipped.${how}`);
    return;
  }
  if (program === 'apt-get') run(program, ['update', '-qq']);
  install(program, flags, packages);
}

/**
 * @param {string} program
 * @param {string[]} flags
 * @param {string[]} packages
 * @returns {void}
 */
function install(program, flags, packages) {
  console.log(`Installing system packages: ${packages.join(' ')}`);
  run(program, [...flags, ...packages], { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
}

/**
 * Debian 13 and Ubuntu 24.04 added "t64" to some library names.
 * @param {string} name
 * @returns {string}
 */
function currentDebianName(name) {
  return spawnSync('apt-cache', ['show', `${name}t64`]).status === 0 ? `${name}t64` : name;
}
