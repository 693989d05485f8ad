import { execFile, execFileSync, spawn } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { writeFile } from './agent-homes';
import { Relay } from './relay';
import type { Sandbox } from './sandbox';

const SSHD = process.env.RECTO_TEST_SSHD ?? '';
const UID = 1000;

export const NEEDS_HOST = 'It needs sshd, bubblewrap, socat and a plain Node 24.';
export const canHaveHost = [SSHD, process.env.RECTO_TEST_NODE24 ?? '', '/usr/bin/bwrap', '/usr/bin/socat'].every(
  (path) => existsSync(path),
);

/** From the same OpenSSH as the server. */
export function openSsh(name: string): string {
  const beside = join(dirname(SSHD), name);
  return existsSync(beside) ? beside : join('/usr/bin', name);
}

export function makeKey(path: string, passphrase = ''): string {
  mkdirSync(dirname(path), { recursive: true });
  execFileSync(openSsh('ssh-keygen'), ['-q', '-t', 'ed25519', '-N', passphrase, '-C', 'test', '-f', path]);
  return readFileSync(`${path}.pub`, 'utf8');
}

export interface HostOptions {
  /** The login shell. */
  shell?: string;
  /** More for bubblewrap, such as `--unshare-net`. */
  confinement?: string[];
}

/**
 * Makes a sandbox into a host: a real sshd, run by a user who is not root and whose home is the sandbox's. Bubblewrap
 * gives that user an account there, so no file of this machine's users is read.
 */
export class SshHost {
  private readonly folder: string;
  private readonly publicKey: string;
  relay!: Relay;

  private constructor(readonly sandbox: Sandbox) {
    this.folder = join(sandbox.root, 'sshd');
    this.publicKey = makeKey(join(this.folder, 'key'));
  }

  static async start(sandbox: Sandbox, { shell = '/bin/bash', confinement = [] }: HostOptions = {}): Promise<SshHost> {
    const host = new SshHost(sandbox);
    const [passwd, socket] = [join(host.folder, 'passwd'), join(host.folder, 'socket')];
    sandbox.uid = UID;
    writeFile(passwd, `miller:x:${UID}:${UID}::${sandbox.home}:${shell}\n`);
    // With no group "tty", sshd does not try to give a terminal to one.
    const group = writeFile(join(host.folder, 'group'), `miller:x:${UID}:\n`);
    const files = ['--ro-bind', passwd, '/etc/passwd', '--ro-bind', group, '/etc/group'];
    const account = ['--unshare-user', '--uid', `${UID}`, '--gid', `${UID}`, ...files];
    const server = ['socat', `UNIX-LISTEN:${socket},fork`, `EXEC:${SSHD} -i -f ${host.configure()},nofork`];
    const words = ['--bind', '/', '/', '--dev', '/dev', ...account, ...confinement, ...server];
    const machine = spawn('bwrap', words, { env: sandbox.env, stdio: ['ignore', 'ignore', 'inherit'] });
    while (!existsSync(socket)) {
      if (machine.exitCode !== null) throw new Error('bubblewrap could not start the host.');
      await delay(10);
    }
    host.relay = await Relay.to(socket);
    return host;
  }

  /** Its project, as a computer that knows it as "mill" names that. */
  get project(): string {
    return `mill:${this.sandbox.project}`;
  }

  /** Each connection reads this afresh, so call it again after a change to the sandbox's variables. */
  configure(more = ''): string {
    const { DISPLAY: _display, SHELL: _shell, ...env } = this.sandbox.env;
    const variables = Object.entries(env).map(([name, value]) => `"${name}=${value}"`);
    const settings = `${more}
HostKey ${this.folder}/key
AuthorizedKeysFile ${this.folder}/authorized
SetEnv ${variables.join(' ')}
StrictModes no
UsePAM no
PermitUserRC no
PasswordAuthentication no
KbdInteractiveAuthentication no
`;
    return writeFile(join(this.folder, 'config'), settings);
  }

  /** Sets a computer up so that `ssh NAME` works there. `settings` come first, and so win. */
  introduce({ home, bin }: Sandbox, name = 'mill', { passphrase = '', isKnown = true, settings = '' } = {}): void {
    const folder = join(home, '.ssh');
    appendFileSync(join(this.folder, 'authorized'), makeKey(join(folder, name), passphrase));
    appendFileSync(join(folder, 'known_hosts'), isKnown ? `${name} ${this.publicKey}` : '');
    const entry = `Host ${name}
  ${settings}
  HostName 127.0.0.1
  HostKeyAlias ${name}
  Port ${this.relay.port}
  User miller
  IdentityFile ${folder}/${name}
  IdentitiesOnly yes
  IdentityAgent none
  UserKnownHostsFile ${folder}/known_hosts
  GlobalKnownHostsFile /dev/null
`;
    appendFileSync(join(folder, 'config'), entry);
    // ssh ignores HOME.
    writeFile(join(bin, 'ssh'), `#!/bin/sh\nexec ${openSsh('ssh')} -F ${folder}/config "$@"\n`, 0o755);
  }

  /** Runs a command there, from a computer that knows it by this name. */
  async run({ bin, env }: Sandbox, command: string, name = 'mill'): Promise<string> {
    return (await promisify(execFile)(join(bin, 'ssh'), [name, command], { env })).stdout;
  }
}
