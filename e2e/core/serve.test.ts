import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { requests } from '@shared/contract';
import { expect, onTestFinished, test } from 'vitest';
import { connectToCore } from '../../electron/core/control-socket';
import { Home } from '../../electron/system/home/home';
import { FrameSocket } from '../../electron/system/link/frame-socket';
import { Link } from '../../electron/system/link/link';
import { isAlive } from '../../electron/system/processes/process-list';
import { electronPath, repository, Sandbox } from '../support/sandbox';

const NODE_24 = process.env.RECTO_TEST_NODE24;

function machine() {
  const sandbox = new Sandbox('http://127.0.0.1:9', undefined);
  onTestFinished(() => sandbox.dispose());
  const launch = (node = electronPath, options = {}) => {
    const env = { ...sandbox.env, ...(node === electronPath && { ELECTRON_RUN_AS_NODE: '1' }) };
    const child = spawn(node, [join(repository, 'out/main/recto.js'), 'serve'], { env, ...options });
    const server = { pid: child.pid, said: '', exited: once(child, 'close').then(([code]) => code) };
    child.stderr.on('data', (text) => (server.said += text));
    return server;
  };
  const serve = async (node?: string) => {
    const server = launch(node);
    await expect.poll(() => server.said).toContain('Serving');
    return server;
  };
  const recto = async (...args: string[]) => {
    const { code, stdout, stderr } = await sandbox.run('recto', args);
    expect(code, stderr).toBe(0);
    return stdout.trim();
  };
  const call = async (name, input?) => {
    const control = await connectToCore(new Home(sandbox.data()));
    return control.call(name, input).finally(() => control.close());
  };
  const openShell = async () => {
    const id = await recto('new', '--agent', 'shell');
    await call('sessions.wait', { id, states: ['idle'] });
    return (await call('sessions.list'))[0];
  };
  return { sandbox, launch, serve, recto, call, openShell };
}

test.for([
  ['Electron’s Node', electronPath],
  ['a plain Node 24', NODE_24],
])(
  'under %s, with no display, it runs sessions and pages, which outlive kill -9 and Ctrl-C',
  async ([, node], { skip }) => {
    skip(!node, 'There is no Node 24 here.');
    const { sandbox, serve, recto, call, openShell } = machine();
    const first = await serve(node);
    const { id, pid } = await openShell();
    await recto('send', id, 'echo "# Served" | webpane -');
    await expect.poll(() => call('sessions.pages', { id })).toMatchObject([{ name: '01-served' }]);

    process.kill(first.pid, 'SIGKILL');
    await first.exited;
    const second = await serve(node);
    expect(await call('sessions.list')).toMatchObject([{ id, pid, reachable: true }]);
    process.kill(second.pid, 'SIGINT');
    expect([await second.exited, isAlive({ pid })]).toEqual([0, true]);

    const third = await serve(node);
    await recto('quit', '--stop-agents');
    expect([await third.exited, isAlive({ pid })]).toEqual([0, false]);
    await expect
      .poll(() => existsSync(sandbox.data('run', 'host.sock')), { message: 'the unused host exits' })
      .toBe(false);
    expect(sandbox.logs()).toBe('');
  },
);

test('of several that start together, one gets the data folder, and the others say why not', async () => {
  const { sandbox, launch } = machine();
  const servers = [launch(), launch(), launch()];
  await expect.poll(() => servers.every(({ said }) => said.endsWith('\n'))).toBe(true);
  const refused = servers.filter(({ said }) => !said.includes('Serving'));
  expect(await Promise.all(refused.map(({ exited }) => exited))).toEqual([1, 1]);
  for (const { said } of refused) expect(said).toContain(`is running on the data folder ${sandbox.data()}`);
});

test('a command that gets no answer exits 1, and names what did not answer', async () => {
  const [a, b] = [machine(), machine()];
  const [, stalled] = await Promise.all([a.serve(), b.serve()]);
  const { id } = await a.openShell();
  const { pid: host } = JSON.parse(a.sandbox.read(a.sandbox.data('host.json')));
  for (const pid of [host, stalled.pid]) process.kill(pid, 'SIGSTOP');
  const results = await Promise.all([
    a.sandbox.run('recto', ['screen', id]),
    b.sandbox.run('recto', ['ls']),
    b.sandbox.run('recto', ['new', '--agent', 'shell']),
  ]);
  expect(results.map(({ code, stderr }) => [code, stderr])).toEqual([
    [1, `recto: The PTY host (process ${host}) is not answering.\n`],
    [1, 'recto: Recto is not answering.\n'],
    [1, 'recto: Recto is not answering.\n'],
  ]);
  process.kill(stalled.pid, 'SIGCONT');
  expect(await b.call('sessions.list'), 'what was reported as failed is not done late').toEqual([]);
});

test('the control socket cannot speak for the user', async () => {
  const { sandbox, serve } = machine();
  await serve();
  const link = new Link(requests, await FrameSocket.connect(sandbox.data('run', 'control.sock')), {
    peer: 'It',
    deadlineMs: 50_000,
  });
  for (const name of ['settings.change', 'answers.send', 'workspaces.decide'])
    await expect(link.call(name, {})).rejects.toThrow(`no request "${name}"`);
  link.close();
});

test('a data folder that cannot be written is named, with the cause', async () => {
  const { sandbox, launch } = machine();
  sandbox.env.RECTO_HOME = join(sandbox.write('a-file', ''), 'data');
  const server = launch();
  expect([await server.exited, server.said]).toEqual([
    1,
    expect.stringContaining(`${sandbox.data()} cannot be written: a part of its path is a file`),
  ]);
});
