import { readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { quoteWord } from '@shared/quote';

const SETUID = 0o4000;

export interface SandboxFault {
  detail: string;
  fix: string;
}

/**
 * Why the app cannot start with Chromium's sandbox, where the system forbids user namespaces, as Ubuntu 24.04 does.
 * It then needs a setuid helper, or the AppArmor profile that the deb brings.
 */
export function sandboxFault(executable: string, systemRoot = '/'): SandboxFault | undefined {
  const read = (path: string): string => {
    try {
      return readFileSync(join(systemRoot, path), 'utf8').trim();
    } catch {
      return '';
    }
  };
  const isRestricted =
    read('proc/sys/kernel/apparmor_restrict_unprivileged_userns') === '1' ||
    read('proc/sys/kernel/unprivileged_userns_clone') === '0';
  const helper = join(dirname(executable), 'chrome-sandbox');
  const stats = statSync(helper, { throwIfNoEntry: false });
  if (!isRestricted || !stats || (stats.uid === 0 && stats.mode & SETUID)) return undefined;
  if (read('etc/apparmor.d/recto').includes(executable)) return undefined;
  return {
    detail: 'This system restricts user namespaces, so Chromium’s sandbox needs its helper to be owned by root',
    fix: `sudo chown root ${quoteWord(helper)} && sudo chmod 4755 ${quoteWord(helper)}`,
  };
}
