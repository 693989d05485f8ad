import { userInfo } from 'node:os';
import type { Environment } from '../../system/processes/environment';
import { runProgram } from '../../system/processes/programs';

const ASK_MS = 3000;
const LOGIND = ['org.freedesktop.login1', '/org/freedesktop/login1', 'org.freedesktop.login1.Manager'];
const SCOPE = ['systemd-run', '--user', '--scope', '--quiet', '--collect'];

/**
 * With KillUserProcesses, systemd ends even detached processes at logout. Outliving that takes a scope of our own, which
 * `prefix` starts a command in, and lingering, which is the user's to turn on.
 */
export async function surviveLogout(env: Environment): Promise<{ prefix(): Promise<string[]>; notes: string[] }> {
  const ask = (file: string, ...args: string[]): Promise<string | undefined> =>
    runProgram(file, args, { env, timeoutMs: ASK_MS }).catch(() => undefined);
  const kills = (await ask('busctl', 'get-property', ...LOGIND, 'KillUserProcesses'))?.includes('true');
  if (!kills) return { prefix: async () => [], notes: [] };
  const lingers = (await ask('loginctl', 'show-user', String(userInfo().uid), '--property=Linger'))?.includes('yes');
  const [file = '', ...flags] = SCOPE;
  return {
    prefix: async () => ((await ask(file, ...flags, 'true')) === undefined ? [] : SCOPE),
    notes: lingers
      ? []
      : [
          'It ends your programs when you log out, so sessions would stop with the connection. To keep them, run this there: loginctl enable-linger',
        ],
  };
}
