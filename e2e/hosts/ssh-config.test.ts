// What the user's ssh config asks for holds for Recto's connection too.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { canHaveHost, openSsh } from '../support/ssh-host';
import { HostRig } from './host-rig';

/** Puts these lines first in the ssh config, so that they win. */
function configure({ near }: HostRig, lines: string): void {
  const path = join(near.sandbox.home, '.ssh/config');
  writeFileSync(path, `${lines}\n${readFileSync(path)}`);
}

/** Starts a program that makes a socket, and ends it with the test. */
async function startListener({ near }: HostRig, socket: string, file: string, args: string[]) {
  const child = spawn(file, args, { env: near.sandbox.env, stdio: 'ignore' });
  onTestFinished(() => void child.kill('SIGKILL'));
  await expect.poll(() => existsSync(socket)).toBe(true);
  return child;
}

async function outputInNewSession(rig: HostRig, command: string): Promise<string> {
  const { id } = await rig.open('shell');
  const path = join(rig.far.sandbox.home, id);
  await rig.near.call('sessions.send', { id, text: `${command} > ${path}.part 2>&1; mv ${path}.part ${path}` });
  await expect.poll(() => existsSync(path)).toBe(true);
  return readFileSync(path, 'utf8');
}

async function reconnect(rig: HostRig): Promise<void> {
  await rig.near.call('hosts.disconnect', { name: 'mill' });
  await rig.connect();
}

describe.runIf(canHaveHost)('the ssh config', { timeout: 120_000 }, () => {
  test('an agent that is forwarded later reaches new sessions, and the old ones live on', async () => {
    const rig = await HostRig.start();
    const { home, root, env } = rig.near.sandbox;
    expect(await outputInNewSession(rig, 'echo "<$SSH_AUTH_SOCK>"')).toBe('<>\n');
    const [before] = await rig.near.call('sessions.list');

    const socket = join(root, 'agent');
    await startListener(rig, socket, openSsh('ssh-agent'), ['-D', '-a', socket]);
    execFileSync(openSsh('ssh-add'), ['-q', join(home, '.ssh/mill')], { env: { ...env, SSH_AUTH_SOCK: socket } });
    configure(rig, `ForwardAgent yes\nIdentityAgent ${socket}`);
    // The second connection forwards it at another path.
    for (const _connection of [1, 2]) {
      await reconnect(rig);
      expect(await outputInNewSession(rig, `${openSsh('ssh-add')} -l`)).toContain('(ED25519)');
    }
    expect((await rig.near.call('sessions.list'))[0]).toMatchObject({ id: before.id, pid: before.pid, state: 'idle' });
  });

  test('a RemoteForward is there for sessions, and one that is refused is named', async () => {
    const rig = await HostRig.start();
    const server = createServer((socket) => socket.end('from the laptop'));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const [free, absent] = ['proxy', 'absent/proxy'].map((name) => join(rig.far.sandbox.root, name));
    const forwards = [free, absent].map((path) => `RemoteForward ${path} 127.0.0.1:${server.address().port}`);
    configure(rig, `${forwards.join('\n')}\nExitOnForwardFailure yes`);
    expect(await outputInNewSession(rig, `socat -u UNIX:${free} -`)).toBe('from the laptop');
    expect((await rig.view()).notes).toEqual([expect.stringContaining(`RemoteForward of path ${absent} in your`)]);
  });

  test('the user’s ControlMaster is used, and passed by once it has stalled', async () => {
    const rig = await HostRig.start();
    const socket = join(rig.near.sandbox.root, 'master');
    configure(rig, `ControlPath ${socket}`);
    const master = await startListener(rig, socket, join(rig.near.sandbox.bin, 'ssh'), ['-M', '-N', 'mill']);
    await rig.connect();
    expect(rig.host.relay.connections).toBe(1);
    master.kill('SIGSTOP');
    await expect.poll(() => rig.host.relay.connections, { timeout: 30_000 }).toBe(2);
    await rig.is('connected');
  });
});
