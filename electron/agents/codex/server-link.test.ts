import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { type WebSocket, WebSocketServer } from 'ws';
import { ServerLink } from './server-link';

/** A link to a server that gives each call to `take`. Those that it leaves get an empty list. */
async function linkTo(take: (method: string, id: number, socket: WebSocket) => boolean) {
  const path = join(mkdtempSync(join(tmpdir(), 'codex')), 's');
  const server = createServer().listen(path);
  const sockets = new WebSocketServer({ server }).on('connection', (socket) =>
    socket.on('message', (data) => {
      const { id, method } = JSON.parse(String(data));
      if (!take(method, id, socket)) socket.send(JSON.stringify({ id, result: { data: [] } }));
    }),
  );
  await once(server, 'listening');
  const link = new ServerLink(path, '/shop', () => {});
  onTestFinished(() => {
    link.dispose();
    server.close();
  });
  await link.follow();
  const [socket] = sockets.clients;
  return { link, socket };
}

/** Queues a message with a server that gives `reply` to that, or with none ends without a word. */
async function queueWith(reply?: object): Promise<boolean> {
  const { link } = await linkTo((method, id, socket) => {
    if (method !== 'thread/queue/add') return false;
    if (reply) socket.send(JSON.stringify({ id, ...reply }));
    else socket.terminate();
    return true;
  });
  return link.queue('thread', 'then deploy', false);
}

test.skipIf(process.platform === 'win32')('only a refusal leaves a message to be sent another way', async () => {
  expect(await queueWith({ result: { queuedSubmission: { id: 'a' } } })).toBe(true);
  expect(await queueWith({ result: 'of a later version' })).toBe(true);
  expect(await queueWith({ error: { message: 'unknown variant' } })).toBe(false);
  await expect(queueWith()).rejects.toThrow('may or may not have arrived');
});

describe.skipIf(process.platform === 'win32')('with a server that has ended, and before that is noticed', () => {
  test('an answer finds that the agent no longer waits', async () => {
    const { link, socket } = await linkTo((method, id, socket) => {
      if (method === 'thread/resume') socket.send(JSON.stringify({ id, result: { thread: { turns: [] } } }));
      return method === 'thread/resume';
    });
    const status = { activeFlags: ['waitingOnApproval'] };
    socket.send(JSON.stringify({ method: 'thread/status/changed', params: { threadId: 'a', status } }));
    const params = { threadId: 'a', command: 'ls' };
    socket.send(JSON.stringify({ id: 1, method: 'item/commandExecution/requestApproval', params }));
    await expect.poll(() => link.asks).toHaveLength(1);
    socket.terminate();
    await expect(link.reply(link.asks[0].id, { type: 'yes', words: '' })).rejects.toThrow('no longer waiting');
  });

  test('a call says so', async () => {
    const { link, socket } = await linkTo(() => false);
    socket.terminate();
    await expect(link.startTurn('a', 'Hello', [])).rejects.toThrow('Codex’s server has ended.');
  });
});
