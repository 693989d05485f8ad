import { homedir } from 'node:os';
import { Refusal } from '@shared/errors';
import type { Environment } from '../../system/processes/environment';
import { findProgram, runProgram } from '../../system/processes/programs';

/** Each keeps a setting of the user's from spoiling our stream. None touches how they or the host are proved. */
const OPTIONS = [
  'PermitLocalCommand=no',
  'ExitOnForwardFailure=no',
  // The user's own master connection is still used. Ours must not become one, since we end it when it stalls.
  'ControlMaster=no',
  'ServerAliveInterval=10',
];
/** An option that is too new for the client is fatal, so each of these is given only if `ssh -G` prints it. */
const IF_KNOWN = ['RemoteCommand=none', 'SessionType=default', 'StdinNull=no', 'ForkAfterAuthentication=no'];

export interface SshCommand {
  file: string;
  args: string[];
  notes: string[];
}

/** The command that starts `sh` on a host. That one word is all that the login shell there has to understand. */
export async function sshCommand(host: string, env: Environment, moreOptions: string[] = []): Promise<SshCommand> {
  const file = await findProgram('ssh', env, homedir());
  if (!file) throw new Refusal('There is no "ssh" on your PATH. Install OpenSSH’s client.');
  const applied = await runProgram(file, ['-G', '--', host], { env }).catch((error: Error) => {
    throw new Refusal(error.message);
  });
  const settingOf = (option: string): string | undefined =>
    new RegExp(`^${option.split('=')[0]} (.*)`, 'im').exec(applied)?.[1];
  // Sessions may need a RemoteForward, as for a proxy, and ssh sets up all forwards or none. The others alone would
  // only take their ports from the user's own ssh.
  const forwards = settingOf('RemoteForward') ? [] : ['ClearAllForwardings=yes'];
  const options = [...moreOptions, ...OPTIONS, ...forwards, ...IF_KNOWN.filter(settingOf)].flatMap((option) => [
    '-o',
    option,
  ]);
  const own = settingOf('RemoteCommand');
  return {
    file,
    args: ['-T', ...options, '--', host, 'sh'],
    notes: own
      ? [`The RemoteCommand in your ssh config (${own}) is not run, so sessions start on ${host} itself.`]
      : [],
  };
}
