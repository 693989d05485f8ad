import { messageOf } from '@shared/errors';
import { type Check, hostName } from '@shared/hosts';
import { HostsFile, hostsPath } from '../remote/hosts';
import { RemoteShell } from '../remote/ssh/remote-shell';
import { sshCommand } from '../remote/ssh/ssh-command';
import { readJson } from '../system/files/files';
import { Home } from '../system/home/home';
import { childEnvironment } from '../system/processes/environment';
import { callApp, isAppRunning } from './app-client';

/** Tries to sign in to a host, without asking the user anything or installing anything. */
async function trySigningIn(host: string): Promise<Check> {
  const [name, env] = [`Host ${host}`, childEnvironment(process.env)];
  try {
    const command = await sshCommand(hostName(host), env, ['BatchMode=yes', 'ClearAllForwardings=yes']);
    const shell = new RemoteShell(command, env, () => false);
    await shell.run(`printf '\\n%s here\\n' "$mark"`).finally(() => shell.close());
    return { name, status: 'ok', detail: 'ssh signs in. With the app running, its agents and disk are checked too' };
  } catch (error) {
    // The host may only need a passphrase or a code, which the app would ask for.
    return { name, status: 'warn', detail: messageOf(error), fix: `See that "ssh ${host}" works` };
  }
}

export async function checkHosts(): Promise<Check[]> {
  try {
    const stored = await readJson(hostsPath(new Home()), HostsFile);
    // An app that has stalled cannot say.
    const fromApp = (await isAppRunning()) && (await callApp('hosts.check', undefined).catch(() => undefined));
    return fromApp || (await Promise.all((stored?.hosts ?? []).map(({ name }) => trySigningIn(name))));
  } catch {
    // The check of the data folder says what is wrong with it.
    return [];
  }
}
