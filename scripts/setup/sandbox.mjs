import { readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fail, isRoot } from './run.mjs';

/**
 * Chromium's sandbox cannot start as root, so only root runs without it. Where the system
 * forbids user namespaces (Ubuntu 24.04), everyone else needs its setuid helper.
 * @param {string} electron the executable
 * @returns {string[]} flags for Electron
 */
export function sandboxFlags(electron) {
  if (isRoot) return ['--no-sandbox'];
  const helper = join(dirname(electron), 'chrome-sandbox');
  const stats = statSync(helper, { throwIfNoEntry: false });
  if (stats && !(stats.uid === 0 && stats.mode & 0o4000) && restrictsUserNamespaces()) {
    fail(
      "this system needs Chromium's sandbox helper to be owned by root. Run this, then try again:\n" +
        `  sudo chown root "${helper}" && sudo chmod 4755 "${helper}"`,
    );
  }
  return [];
}

/** @returns {boolean} */
function restrictsUserNamespaces() {
  try {
    return readFileSync('/proc/sys/kernel/apparmor_restrict_unprivileged_userns', 'utf8').trim() === '1';
  } catch {
    return false;
  }
}
