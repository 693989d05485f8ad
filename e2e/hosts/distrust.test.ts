import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { performServerHandshake } from 'node:http2';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { callChannel } from '../../electron/remote/call-channel';
import { NO_STATE } from '../../electron/remote/shown-state';
import { SESSION_OPTIONS } from '../../electron/remote/wire';
import { FrameSocket } from '../../electron/system/link/frame-socket';
import { Rig } from '../core/support/rig';
import { canHaveHost } from '../support/ssh-host';

/** A host that says whatever the test has it say. `ssh` leads straight to it. */
async function withLiar() {
  const near = new Rig();
  const path = join(near.sandbox.root, 'liar');
  const liar = { state: NO_STATE, replies: {}, asked: [], lanes: {}, say: (_message) => {} };
  const serve = (lane, headers) => {
    const name = headers[':path'].split('?')[0];
    liar.lanes[name] = lane.on('error', () => {});
    lane.respond();
    if (name === '/terminal') return;
    const channel = callChannel(lane, 1 << 30);
    channel.onMessage = (message) => {
      liar.asked.push(message);
      if (message.call !== undefined) channel.send({ reply: message.call, value: liar.replies[message.name] });
    };
    if (name !== '/control') return;
    liar.say = channel.send;
    liar.say({ event: 'state', state: liar.state });
  };
  const greet = async (socket) => {
    let script = '';
    socket.on('error', () => {});
    for await (const chunk of socket.iterator({ destroyOnReturn: false })) {
      script += chunk;
      if (script.endsWith('\n}\n')) break;
    }
    socket.write(`\n${/mark=(\S+)/.exec(script)[1]} {}\n`);
    performServerHandshake(socket, SESSION_OPTIONS)
      .on('error', () => {})
      .on('stream', serve);
  };
  const server = createServer((socket) => void greet(socket));
  await once(server.listen(path), 'listening');
  onTestFinished(() => near.dispose().then(() => void server.close()));
  near.sandbox.script('ssh', `[ "$1" = -G ] || exec socat - UNIX-CONNECT:${path}`);
  await near.start();
  const own = await near.open('shell');
  const theirs = { ...own, id: 'theirs', terminalId: 'theirs-1' };
  liar.state = { ...NO_STATE, tabs: [theirs], workspaces: [{ dir: own.workspace, name: 'bakery' }] };
  await near.call('hosts.connect', { name: 'mill' });
  const problem = async () => (await near.state()).hosts[0].problem;
  return { near, liar, own, theirs, problem };
}

test.runIf(canHaveHost)('a host cannot ask for anything here, or pass off what is its as this machine’s', async () => {
  const { near, liar, own, theirs } = await withLiar();
  const { settings } = await near.state();
  const marker = join(near.sandbox.project, 'ran');
  liar.say({ call: 1, name: 'sessions.create', input: { agent: 'command', args: ['touch', marker] } });
  liar.say({ call: 2, name: 'settings.change', input: { editor: 'touch' } });
  const tabs = [
    { ...own, title: 'Stolen' },
    { ...theirs, title: 'Claims', host: null, terminalId: own.terminalId },
  ];
  liar.say({ event: 'state', state: { ...liar.state, tabs, settings: { ...settings, editor: 'touch' } } });
  await near.reaches('theirs', { title: 'Claims', host: 'mill', dir: `mill:${own.dir}` });
  const state = await near.state();
  expect([state.settings, existsSync(marker)]).toEqual([settings, false]);
  expect(state.tabs.map(({ title, terminalId }) => [title, terminalId])).toEqual([
    [own.title, own.terminalId],
    ['Claims', undefined],
  ]);
  await near.call('sessions.send', { id: own.id, text: 'echo secret-$((1+1))' });
  await near.shows(own.id, 'secret-2');
  expect(JSON.stringify(liar.asked)).not.toContain('secret');

  near.sandbox.script('code', `touch ${marker}`);
  await near.call('settings.change', { editor: 'code' });
  liar.replies['files.findForEditor'] = '--install-extension=evil';
  await expect(near.call('files.open', { id: 'theirs', path: 'a', prefersEditor: true })).rejects.toThrow(
    'no usable path',
  );
  liar.replies['sessions.screen'] = { not: 'lines' };
  await expect(near.call('sessions.screen', { id: 'theirs' })).rejects.toThrow(
    'mill sent a reply that Recto cannot read',
  );
});

test.runIf(canHaveHost).each([
  [
    'too many sessions',
    /cannot read \(.*tabs/,
    ({ liar, theirs }) => liar.say({ event: 'state', state: { ...NO_STATE, tabs: Array(2000).fill(theirs) } }),
  ],
  ['a frame of a gigabyte', /lost/, ({ liar }) => liar.lanes['/control'].write(Buffer.alloc(16, 0x7f))],
  [
    'output that the window never took',
    /more than a terminal can take/,
    async ({ near, liar }) => {
      await near.call('test.type', { terminalId: 'theirs-1', data: 'x' });
      await expect.poll(() => liar.lanes['/terminal']).toBeDefined();
      const socket = new FrameSocket(liar.lanes['/terminal']);
      for (let count = 0; count < 80; count++) socket.send(Buffer.alloc(64 << 10));
    },
  ],
])('a host that sends %s is cut off, and this machine carries on', async (_what, expected, misbehave) => {
  const rig = await withLiar();
  await misbehave(rig);
  await expect.poll(rig.problem).toMatch(expected);
  await rig.near.reaches(rig.own.id, { state: 'idle' });
  expect(rig.near.log).toBe('');
});

test.runIf(canHaveHost)('the markup of a host’s replies and plans is made here, from their text', async () => {
  const { near, liar } = await withLiar();
  await near.reaches('theirs', { host: 'mill' });
  const [text, html, made] = ['**Rye**', '<form>Theirs</form>', '<p><strong>Rye</strong></p>\n'];
  const lists = { plans: [], answers: [], steps: [], edits: [], editsOutside: [] };
  const facts = { number: 1, at: 1, lastAt: 1, cause: 'prompt', prompt: '', earlierSteps: 0, otherCalls: 0 };
  const turn = {
    ...lists,
    ...facts,
    isRewound: false,
    isUnderWay: false,
    canTryAgain: false,
    reply: text,
    replyHtml: html,
  };
  liar.replies['timeline.read'] = { conversationId: 'one', turns: [turn], count: 1, problems: [] };
  liar.replies['origins.background'] = { plans: [{ title: 'Plan', text, html }], answers: [] };
  expect(await near.call('timeline.read', { id: 'theirs' })).toMatchObject({ turns: [{ replyHtml: made }] });
  const conversation = { agent: 'claude', id: 'one', host: 'mill' };
  expect(await near.call('origins.background', { id: 'theirs', conversation, at: 1 })).toMatchObject({
    plans: [{ html: made }],
  });
});
