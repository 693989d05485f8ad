import { linkSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { LIMITS } from '@shared/limits';
import { expect, onTestFinished, test } from 'vitest';
import { TerminalView } from '../../electron/pty-host/terminal-view';
import { isAlive } from '../../electron/system/processes/process-list';
import { OPENCODE } from '../support/stand-in-agent';
import { Rig } from './support/rig';

const QUICK_HEARTBEAT_MS = 250;
const UNREACHABLE = {
  reachable: false,
  unreachable: expect.stringMatching(/PTY host \(process \d+\) is not answering/),
};

/** Puts a relay in front of the host's socket, and gives the way to cut every connection through it. */
async function relayHost(rig: Rig): Promise<() => void> {
  const [path, real, relayed] = ['host.sock', 'real.sock', 'relay.sock'].map((name) => rig.home.path('run', name));
  const clients = new Set();
  const relay = createServer((client) => {
    const host = connect(real);
    clients.add(client);
    for (const end of [client, host])
      end.on('error', () => {}).on('close', () => [client, host].map((each) => each.destroy()));
    client.pipe(host).pipe(client);
  });
  linkSync(path, real);
  await new Promise((listening) => relay.listen(relayed, listening));
  renameSync(relayed, path);
  onTestFinished(() => void relay.close());
  return () => {
    for (const client of clients) client.destroy();
  };
}

test('a host that is stalled across a restart is unreachable, not dead, and its session carries on', async () => {
  const rig = await Rig.start(QUICK_HEARTBEAT_MS);
  const { id, pid } = await rig.open('opencode');
  await rig.quit();
  process.kill(rig.hostPid, 'SIGSTOP');
  await rig.start();
  await rig.viewer.look({ id });
  await rig.call('sessions.restart', { id });
  await rig.reaches(id, UNREACHABLE);
  for (const name of ['sessions.screen', 'sessions.close'])
    await expect(rig.call(name, { id })).rejects.toThrow(/PTY host .* is not answering/);
  await expect(rig.call('sessions.send', { id, text: 'hello' })).rejects.toThrow(/PTY host .* is not answering/);
  await expect(rig.quit(true)).rejects.toThrow('cannot be stopped now');

  process.kill(rig.hostPid, 'SIGCONT');
  await rig.reaches(id, { reachable: true, unreachable: undefined, state: 'idle', pid });
  expect([isAlive({ pid }), (await rig.viewer.front()).id, await rig.messages()]).toEqual([true, id, []]);
});

test('a host that stalls under a running core keeps its last state, and a session begun meanwhile starts once', async () => {
  const rig = await Rig.start(1000);
  const { id, pid } = await rig.open('shell');
  process.kill(rig.hostPid, 'SIGSTOP');
  const late = await rig.call('sessions.create', {
    agent: 'command',
    args: ['sh', '-c', 'echo run >> runs; cat'],
    dir: rig.sandbox.project,
  });
  await rig.reaches(id, { ...UNREACHABLE, state: 'idle', pid });
  process.kill(rig.hostPid, 'SIGCONT');
  await rig.reaches(id, { reachable: true, pid });
  await rig.reaches(late.id, { reachable: true, state: 'idle' });
  expect(rig.sandbox.read('runs')).toBe('run\n');
});

test('a dropped or removed socket ends nothing, and a view goes on with the keys typed meanwhile', async () => {
  const rig = await Rig.start();
  const { id, pid, terminalId } = await rig.open('opencode');
  await rig.quit();
  const cut = await relayHost(rig);
  await rig.start();
  const messages = [];
  const view = new TerminalView({ home: rig.home, terminals: new Map([[terminalId, {}]]) }, terminalId, (message) =>
    messages.push(message),
  );
  onTestFinished(() => view.close());
  const snapshots = () => messages.filter(({ type }) => type === 'snapshot').length;
  view.send({ type: 'visible', visible: true });
  view.send({ type: 'input', data: 'before ' });
  await rig.shows(id, 'before');
  await expect.poll(snapshots).toBe(1);

  cut();
  await expect.poll(snapshots).toBe(2);
  view.send({ type: 'input', data: 'after' });
  await rig.shows(id, 'before after');

  await rig.kill();
  rmSync(rig.home.path('run', 'host.sock'));
  await rig.start();
  await rig.reaches(id, { reachable: true, state: 'idle', pid });
  expect(await rig.messages()).toEqual([]);
});

test('only the end of the host starts a restore: the tab in front resumes, and the others when they are shown', async () => {
  const rig = await Rig.start(QUICK_HEARTBEAT_MS);
  const [behind, front] = [await rig.open('opencode'), await rig.open('opencode')];
  rig.enterConversation(front, 'ses_front');
  await rig.reaches(front.id, { conversationId: 'ses_front' });
  process.kill(rig.hostPid, 'SIGSTOP');
  await rig.reaches(front.id, UNREACHABLE);
  process.kill(rig.hostPid, 'SIGKILL');
  await rig.reaches(front.id, { state: 'idle', conversationId: 'ses_front', terminalId: `${front.id}-2` });
  expect(await rig.tab(behind.id)).toMatchObject({ state: 'suspended' });
  expect(await rig.messages()).toEqual(['The PTY host stopped. Each tab resumes when you show it.']);
  expect(isAlive(front)).toBe(false);
});

test('a session that was started again while its record could not be saved is found, not started twice', async () => {
  const rig = await Rig.start();
  const { id } = await rig.open('opencode');
  await rig.quit(true);
  const stale = rig.sandbox.read(rig.home.path('sessions.json'));
  await rig.start();
  const { pid } = await rig.reaches(id, { state: 'idle' });
  await rig.kill();
  writeFileSync(rig.home.path('sessions.json'), stale);
  await rig.start();
  await rig.reaches(id, { state: 'idle', pid });
});

test('a bad stored record costs only its own tab, and is kept', async () => {
  const rig = await Rig.start();
  const [good, odd, bad] = [await rig.open('shell'), await rig.open('shell'), await rig.open('shell')];
  await rig.quit(true);
  const stored = JSON.parse(rig.sandbox.read(rig.home.path('sessions.json')));
  stored.sessions[1].status = { context: 'full' };
  Object.assign(stored.sessions[2], { args: 7, draft: { text: 'my thought', images: [] } });
  writeFileSync(rig.home.path('sessions.json'), JSON.stringify({ ...stored, terminalSize: { cols: -1 } }));
  await rig.start();
  expect((await rig.state()).tabs.map(({ id }) => id)).toEqual([good.id, odd.id]);
  expect(await rig.messages()).toEqual([expect.stringMatching(/A tab in sessions.json could not be read \(args/)]);
  await rig.quit(true);
  expect(JSON.parse(rig.sandbox.read(rig.home.path('sessions.json'))).unreadable).toMatchObject([
    { id: bad.id, draft: { text: 'my thought' } },
  ]);
});

test('a damaged sessions file is set aside and running tabs are recovered; a newer settings file is untouched', async () => {
  const rig = await Rig.start();
  const { id, pid } = await rig.open('shell');
  await rig.quit();
  writeFileSync(rig.home.path('sessions.json'), '{"version":1,"sessions":[{"id"');
  writeFileSync(rig.home.path('settings.json'), '{"version":99}');
  await rig.start();
  expect((await rig.messages()).join()).toMatch(/(?=.*sessions.json is damaged)(?=.*written by a newer Recto)/);
  expect(await rig.state()).toMatchObject({ tabs: [{ id, pid }] });
  await rig.open('shell');
  await rig.quit();
  const aside = [...rig.files()].filter(([path]) => path.includes('damaged'));
  expect(aside.map(([, text]) => text)).toEqual(['{"version":1,"sessions":[{"id"']);
  expect(rig.sandbox.read(rig.home.path('settings.json'))).toBe('{"version":99}');
});

test('a state that a program makes up is ignored, before and after a restart', async () => {
  const rig = await Rig.start();
  const { id } = await rig.open('command', 'sh', '-c', "printf '\\033]7501;state=constructor\\033\\\\said'; cat");
  await rig.shows(id, 'said');
  await rig.quit();
  await rig.start();
  await rig.reaches(id, { state: 'idle' });
});

test('a line break is never an Enter: without bracketed paste the message is refused, and nothing is typed', async () => {
  const rig = await Rig.start();
  rig.sandbox.script(
    'asks',
    'read -p "Task? " task; read -p "Delete all? [y/N] " reply; echo "$task/$reply" > got; cat',
  );
  const { id } = await rig.open('command', 'asks');
  const text = 'tidy up\r\nyes, and keep the logs';
  await expect(rig.call('sessions.send', { id, text })).rejects.toThrow('each line break as Enter');
  for (const name of ['composer.send', 'composer.paste'])
    await expect(rig.call(name, { id, draft: { text, images: [] } })).rejects.toThrow('each line break as Enter');
  await rig.call('sessions.send', { id, text: 'tidy up\n' });
  await rig.call('sessions.send', { id, text: 'no' });
  await expect.poll(() => rig.sandbox.read('got')).toBe('tidy up/no\n');
});

test('Enter is not pressed when the text does not show', async () => {
  const rig = await Rig.start();
  rig.sandbox.script('deaf', 'stty raw -echo; printf "Delete everything? "; cat > received');
  const { id } = await rig.open('command', 'deaf');
  await expect(rig.call('sessions.send', { id, text: 'hello' })).rejects.toThrow('Enter was not pressed');
  expect(rig.sandbox.read('received')).toBe('hello');
});

test('a message past the limit is neither typed nor stored, and can go as a file', async () => {
  const rig = await Rig.start();
  const { id } = await rig.open('shell');
  const text = 'é'.repeat(LIMITS.messageBytes / 2 + 1);
  for (const name of ['composer.save', 'composer.send'])
    await expect(rig.call(name, { id, draft: { text, images: [] } })).rejects.toThrow('over the limit of 1 MiB');
  const file = await rig.call('composer.storeText', { id, text });
  await rig.call('composer.send', { id, draft: { text: 'wc -c', images: [file] } });
  await rig.shows(id, `${LIMITS.messageBytes + 2} /`);
  await rig.quit(true);
  expect(rig.sandbox.read(rig.home.path('sessions.json'))).not.toContain('éé');
});

test.each([
  ['login', { loginSession: '2', executable: 'first' }],
  ['replaced', { loginSession: '1', executable: 'second' }],
])('a host that has lost its rights on macOS (%s) works on until the user restarts it', async (stale, later) => {
  const rig = new Rig();
  onTestFinished(() => rig.dispose());
  const restart = (origin) => rig.kill().then(() => rig.start(origin));
  await restart({ loginSession: '1', executable: 'first' });
  const session = await rig.open('opencode');
  const { id, pid } = session;
  rig.enterConversation(session, 'ses_first', 'working');
  await restart({ loginSession: '1', executable: 'first' });
  expect((await rig.state()).ptyHostUpdate).toBeUndefined();

  for (let start = 0; start < 2; start++) await restart(later);
  await rig.reaches(id, { pid, state: 'working' });
  expect((await rig.state()).ptyHostUpdate).toEqual({ stale, sessions: 1, busy: ['bakery'] });
  const host = rig.hostPid;
  await rig.call('app.restartPtyHost', {});
  await rig.reaches(id, { state: 'idle', conversationId: 'ses_first' });
  expect([isAlive({ pid }), isAlive({ pid: host }), (await rig.state()).ptyHostUpdate]).toEqual([
    false,
    false,
    undefined,
  ]);
});

test('a first message waits for an agent that says it is ready before it has drawn its input box', async () => {
  const rig = await Rig.start();
  const slowBox = `sleep 3; printf '┃ \\n╹${'▀'.repeat(40)}\\e[1;3H'; read -r line; echo "$line" > got; exec cat`;
  rig.sandbox.script(
    'opencode',
    OPENCODE.replace('exec cat', () => slowBox),
  );
  const { id } = await rig.open('opencode');
  await rig.call('composer.send', { id, draft: { text: 'still there?', images: [] } });
  await expect.poll(() => rig.sandbox.read('got')).toBe('still there?\n');
});

test('tabs reopen in the order that they were closed in, however long each takes to stop', async () => {
  const rig = await Rig.start();
  const older = await rig.open('shell');
  const slow = await rig.open('command', 'sh', '-c', 'trap "" HUP TERM; echo stubborn; sleep 600');
  const quick = await rig.open('shell');
  await rig.shows(slow.id, 'stubborn');
  await rig.call('sessions.close', { id: older.id });
  const close = ({ id }) => rig.call('sessions.close', { id });
  await Promise.all([close(slow), close(quick), rig.call('sessions.reopen', {})]);
  await rig.call('sessions.reopen', {});
  expect((await rig.state()).tabs.map(({ id }) => id)).toEqual([quick.id, slow.id]);
});
