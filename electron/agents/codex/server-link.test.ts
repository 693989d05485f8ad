import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { ServerLink } from './server-link';

/** Queues a message with a server that gives `reply` to that, or with none ends without a word. */
async function queueWith(reply?: object): Promise<boolean> {
  const path = join(mkdtempSync(join(tmpdir(), 'codex')), 's');
  const server = createServer().listen(path);
  new WebSocketServer({ server }).on('connection', (socket) =>
    socket.on('message', (data) => {
      const { id, method } = JSON.parse(String(data));
      if (method !== 'thread/queue/add') socket.send(JSON.stringify({ id, result: { data: [] } }));
      else if (reply) socket.send(JSON.stringify({ id, ...reply }));
      else socket.terminate();
    }),
  );
  await once(server, 'listening');
  const link = new ServerLink(path, '/shop', () => {});
  onTestFinished(() => {
    link.dispose();
    server.close();
  });
  await link.follow();
  return link.queue('thread', 'then deploy', false);
}

test.skipIf(process.platform === 'win32')('only a refusal leaves a message to be sent another way', async () => {
  expect(await queueWith({ result: { queuedSubmission: { id: 'a' } } })).toBe(true);
  expect(await queueWith({ result: 'of a later version' })).toBe(true);
  expect(await queueWith({ error: { message: 'unknown variant' } })).toBe(false);
  await expect(queueWith()).rejects.toThrow('may or may not have arrived');
});
