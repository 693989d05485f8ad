// The programs that some tests need, and that few machines have or should have installed for all.
import { spawnSync } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cache, isOnPath } from './run.mjs';

/**
 * A variable is absent if its program cannot be had, and the tests that need it are then skipped.
 * @returns {Record<string, string | undefined>} their paths, by the variables that the tests read
 */
export function ensureCondaPrograms() {
  const isNode24 = !process.versions.electron && Number.parseInt(process.versions.node, 10) >= 24;
  const systemSshd = ['/usr/sbin/sshd'].find((path) => existsSync(path));
  return {
    RECTO_TEST_NODE24: isNode24 ? process.execPath : install('a plain Node 24', 'nodejs=24', 'node'),
    RECTO_TEST_SSHD: process.platform === 'linux' ? (systemSshd ?? install('sshd', 'openssh', 'sshd')) : undefined,
    RECTO_TEST_NEW_GIT: process.platform === 'win32' ? undefined : install('a git with reftable', 'git', 'git'),
    RECTO_TEST_GH: install('a current gh', 'gh', 'gh'),
    RECTO_TEST_CADDY: install('Caddy', 'caddy', 'caddy'),
    RECTO_TEST_GLAB: install('glab', 'glab', 'glab'),
  };
}

/**
 * @param {string} name
 * @param {string} spec the package on conda-forge
 * @param {string} program
 * @returns {string | undefined} the executable, unless there is none to be had
 */
function install(name, spec, program) {
  const prefix = join(cache, spec.replace('=', ''));
  const [path, mark] = [
    join(prefix, process.platform === 'win32' ? `${program}.exe` : `bin/${program}`),
    `${prefix}.done`,
  ];
  const skip = (/** @type {string} */ reason) =>
    void console.error(`The tests that need ${name} are skipped. Install it, or micromamba to fetch it. ${reason}`);
  if (existsSync(mark)) return path;
  if (!isOnPath('micromamba')) return skip('');

  console.error(`Installing ${name} from conda-forge`);
  // micromamba refuses a folder that an interrupted install left behind.
  rmSync(prefix, { recursive: true, force: true });
  const args = ['create', '-y', '-p', prefix, '--override-channels', '-c', 'conda-forge', spec];
  const { status, stderr } = spawnSync('micromamba', args, { encoding: 'utf8' });
  if (status !== 0) return skip(`micromamba failed:\n${stderr}`);
  writeFileSync(mark, '');
  return path;
}
