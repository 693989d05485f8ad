import { once } from 'node:events';
import { request } from 'node:http';
import { createServer } from 'node:net';
import { encode } from '@msgpack/msgpack';
import { phoneRequests, requests } from '@shared/contract';
import { LIMITS } from '@shared/limits';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { freePort } from '../support/relay';
import { Repository } from '../support/repository';
import { HEADERS, ORIGIN, offeredCode, servePhonesOf, TestPhone } from './support/phone';
import { Rig } from './support/rig';

async function setUp() {
  const rig = await Rig.start();
  return { rig, port: await servePhonesOf(rig) };
}

async function get(port: number, path: string, headers = {}, method = 'GET') {
  const options = { host: '127.0.0.1', port, path, method, headers: { host: HEADERS.host, ...headers }, agent: false };
  const [response] = await once(request(options).end(), 'response');
  return {
    status: response.statusCode,
    headers: response.headers,
    body: String(Buffer.concat(await response.toArray())),
  };
}

function stranger(port: number, headers: object = HEADERS) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/link`, { headers, perMessageDeflate: false });
  onTestFinished(() => socket.on('error', () => {}).terminate());
  return socket;
}

test('a phone’s table has no shell, settings, landing, reverting or pairing', () => {
  const names = (kind) => Object.keys(phoneRequests).filter((name) => phoneRequests[name].phone === kind);
  expect(names('reads').sort()).toEqual([
    'answers.read',
    'answers.readImage',
    'asks.details',
    'newTask.options',
    'newTask.outlook',
    'pages.follow',
    'pages.list',
    'phone.alerts',
    'phone.page',
    'review.blob',
    'review.commits',
    'review.hunks',
    'review.read',
    'review.text',
    'reviewers.read',
    'sessions.showScreen',
    'sessions.wait',
    'timeline.output',
    'timeline.read',
  ]);
  expect(names('acts').sort()).toEqual([
    'answers.edit',
    'answers.send',
    'answers.storeImage',
    'asks.decide',
    'checks.sendFailures',
    'composer.queue',
    'composer.send',
    'composer.sendToEach',
    'composer.storeImage',
    'composer.takeBack',
    'inbox.dismiss',
    'newTask.start',
    'newTask.store',
    'pages.markRead',
    'phone.chooseAlerts',
    'review.dropFinding',
    'review.markViewed',
    'review.resolve',
    'sessions.continueAfterLimit',
    'sessions.interrupt',
    'sessions.makeLead',
    'sessions.moveToAccount',
    'sessions.pressKey',
    'sessions.restart',
    'sessions.send',
    'tasks.open',
  ]);
});

test('by default nothing listens; turned off, it stops; a port that is taken is named and waited for', async () => {
  const rig = await Rig.start();
  expect(await rig.call('phones.status')).toEqual({ phones: [] });
  await expect(rig.call('phones.offer')).rejects.toThrow('Turn on');
  await expect(rig.call('settings.change', { phone: { origin: 'http://laptop.lan' } })).rejects.toThrow('https://');

  const port = await freePort();
  const other = createServer().listen(port, '127.0.0.1');
  await once(other, 'listening');
  await rig.call('settings.change', { phone: { enabled: true, port } });
  await expect.poll(() => rig.messages()).toEqual([expect.stringContaining(`Another program is using port ${port}`)]);
  other.close();
  await expect.poll(() => rig.call('phones.status')).toEqual({ phones: [], origin: `http://localhost:${port}` });
  expect((await get(port, '/', { host: `localhost:${port}` })).status).toBe(200);
  await rig.call('settings.change', { phone: { enabled: false, port } });
  await expect.poll(() => get(port, '/').catch(({ code }) => code)).toBe('ECONNREFUSED');
});

test('a stranger gets the app’s files and nothing else, and only at the right address', async () => {
  const { port } = await setUp();
  const app = await get(port, '/');
  expect([app.status, app.headers['set-cookie']]).toEqual([200, undefined]);
  expect(app.headers['content-security-policy']).toContain("frame-ancestors 'none'");
  for (const path of ['/../main/core.js', '/%2e%2e/main/core.js', '/assets', '/assets/', '//phones.json', '/link'])
    expect((await get(port, path)).status, path).toBe(404);
  expect((await get(port, '/', {}, 'POST')).status).toBe(405);

  const refused = [
    [{ host: `127.0.0.1:${port}` }, 421],
    [{ host: `localhost:${port}`, 'x-forwarded-host': HEADERS.host }, 421],
    [{ host: 'recto.example:8443' }, 421],
    [{ origin: 'https://recto.example:3000' }, 403],
    [{ origin: 'http://recto.example' }, 403],
    [{ origin: 'null' }, 403],
    [{ 'tailscale-funnel-request': '?1' }, 403],
  ];
  for (const [headers, status] of refused) {
    expect((await get(port, '/', headers)).status, JSON.stringify(headers)).toBe(status);
    await expect(once(stranger(port, { ...HEADERS, ...headers }), 'open')).rejects.toThrow(String(status));
  }
  await expect(once(stranger(port, { host: HEADERS.host }), 'open')).rejects.toThrow('403');
});

test('a stranger is told nothing but a challenge, and its size, number and rate are bounded', async () => {
  const { rig, port } = await setUp();
  const call = encode({ call: { key: 'a', name: 'inbox.dismiss', input: { key: 'a' }, madeAt: Date.now() } });
  for (const message of [call, Buffer.from([0xc1]), Buffer.alloc(LIMITS.strangerBytes + 1)]) {
    const socket = stranger(port, { ...HEADERS, 'tailscale-user-login': 'owner@example.com' });
    let heard = 0;
    socket.on('message', () => ++heard === 1 && socket.send(message));
    await once(socket, 'close');
    expect(heard).toBe(1);
  }

  const idle = [];
  while (idle.length < LIMITS.strangers) await once(idle[idle.push(stranger(port)) - 1], 'open');
  await TestPhone.pairedWith(rig, port);
  expect(idle[0].readyState).not.toBe(WebSocket.OPEN);

  const burst = () => Promise.all(Array.from({ length: 2 * LIMITS.strangerRequestsPerSecond }, () => get(port, '/a')));
  await expect.poll(async () => (await burst()).map(({ status }) => status)).toContain(429);
  expect(rig.log).toBe('');
});

test('a code is good for one use, five tries and two minutes, and pairs nothing until its digits are confirmed', async () => {
  const { rig, port } = await setUp();
  const [phone, other] = [await TestPhone.at(port), await TestPhone.at(port)];
  phone.link.connect();
  expect(await phone.is('unpaired')).toEqual({ is: 'unpaired' });

  const guessed = await offeredCode(rig);
  for (let tries = 0; tries < LIMITS.pairingTries; tries++)
    expect((await other.gives('A')).why).toContain('not the code');
  expect((await phone.gives(guessed)).why).toContain('has run out');
  expect((await rig.call('phones.status')).pairing.why).toContain('5 times');

  const old = await offeredCode(rig);
  rig.setClock(121);
  expect((await phone.gives(old)).why).toContain('has run out');
  rig.setClock(0);

  await phone.gives(await offeredCode(rig));
  await rig.call('phones.cancel');
  expect((await phone.is('unpaired')).why).toContain('cancelled');

  const code = await offeredCode(rig);
  const { digits } = await phone.gives(` ${code.toLowerCase().replace('-', '')}`);
  expect((await other.gives(code)).why).toContain('has been used');
  await expect(rig.call('phones.confirm', { digits: `0${digits}` })).rejects.toThrow('nothing was paired');
  phone.network.cut();
  await phone.is('unreachable');
  phone.network.restore();
  expect(await phone.is('matching')).toEqual({ is: 'matching', digits });
  expect([phone.state, (await rig.call('phones.status')).phones]).toEqual([undefined, []]);
  await rig.call('phones.confirm', { digits });
  await phone.is('connected');
  expect((await other.gives(code)).why).toContain('has been used');
});

test('a proof that was made for another site is refused, and a removed phone is cut off at once', async () => {
  const { rig, port } = await setUp();
  const [phone, kept] = [await TestPhone.pairedWith(rig, port), await TestPhone.pairedWith(rig, port)];
  phone.origin = 'https://recto.example:3000';
  phone.link.connect();
  await phone.is('unreachable');
  phone.origin = ORIGIN;
  await phone.is('connected');

  const page = await rig.publish((await rig.open('shell')).id, '# Menu');
  const target = { kind: 'page', page };
  // It has not heard of its removal when it asks.
  phone.network.stall();
  const editing = phone.act('answers.edit', { target, edits: [{ part: 'text', was: '', value: 'Late' }] });
  await rig.call('phones.remove', (await rig.call('phones.status')).phones[0]);
  phone.network.restore();
  await expect(editing).rejects.toThrow(/removed|not paired/);
  expect((await kept.read('answers.read', { target })).draft.text).toBe('');

  await rig.kill();
  await kept.is('unreachable');
  await rig.start();
  await kept.is('connected');
  phone.link.connect();
  await expect.poll(() => phone.link.status).toEqual({ is: 'unpaired' });
  expect((await rig.call('phones.status')).phones).toMatchObject([{ name: 'Android', isConnected: true }]);
});

test('a paired phone is refused all outside its table, a shell, a lasting allowance and the settings', async () => {
  const { rig, port } = await setUp();
  await rig.call('settings.change', { hooks: { needsYou: 'notify --token hush' } });
  const [shell, agent] = [await rig.open('shell'), await rig.open('opencode')];
  const phone = await TestPhone.pairedWith(rig, port);
  expect(JSON.stringify(phone.state)).not.toContain('hush');
  for (const name of [...Object.keys(requests).filter((each) => !(each in phoneRequests)), 'constructor', 'pages.read'])
    await expect(phone.act(name, {}), name).rejects.toThrow('There is no request');

  const message = (id, text) => ({ id, text, ids: [id], draft: { text, images: [] } });
  for (const name of ['sessions.send', 'composer.send', 'composer.queue', 'composer.sendToEach']) {
    await expect(phone.act(name, message(shell.id, 'ls')), name).rejects.toThrow('not shells');
    await expect(phone.act(name, message(agent.id, ' \x01!ls')), name).rejects.toThrow('shell command');
    await expect(phone.act(name, message(agent.id, ' /perm')), name).rejects.toThrow('agent’s commands');
  }
  for (const name of ['composer.send', 'composer.queue']) {
    const draft = { text: '', images: [{ name: 'a.png', path: '/permissions' }] };
    await expect(phone.act(name, { id: agent.id, draft, isFromPhone: false }), name).rejects.toThrow('no longer kept');
  }
  for (const name of ['showScreen', 'pressKey', 'interrupt', 'makeLead', 'restart'])
    await expect(phone.act(`sessions.${name}`, { id: shell.id, key: 'enter', shown: '' })).rejects.toThrow(
      'not shells',
    );
  const decision = { id: agent.id, askId: 'a', isAllowed: true, reason: '', choice: 'always' };
  await expect(phone.act('asks.decide', decision)).rejects.toThrow('lasting allowance');
  const page = await rig.publish(shell.id, '# Plan');
  const approval = { kind: 'page', page, revision: 1, action: 'approve', ask: { sessionId: agent.id, id: 'a' } };
  const target = { ...approval, fields: { mode: 'bypassPermissions' } };
  const answer = { key: 'a', target, draft: { text: '', comments: [], images: [], fields: {} }, sentAt: Date.now() };
  await expect(phone.act('answers.send', answer)).rejects.toThrow('bypassed only at the desk');
  const task = { dir: rig.sandbox.home, agents: ['opencode'], prompt: 'Tidy' };
  await expect(phone.act('newTask.start', task)).rejects.toThrow('opened at the desk');
  await expect(phone.act('newTask.start', { ...task, dir: shell.dir, agents: ['shell'] })).rejects.toThrow(
    'with a prompt',
  );
  await expect(phone.act('newTask.start', { ...task, dir: shell.dir, branch: 'theirs' })).rejects.toThrow('taken up');

  Repository.at(shell.dir, rig.sandbox.env, { '.recto/workspace.yml': 'worktree:\n  setup: touch ran\n' });
  await expect(phone.act('newTask.start', { ...task, dir: shell.dir })).rejects.toThrow('agreed to only at the desk');
  const { consent, tasks } = await rig.call('app.state');
  expect([consent, tasks]).toEqual([undefined, []]);
});
