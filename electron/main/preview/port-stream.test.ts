import { randomBytes } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import type { Duplex } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { MessageChannel, type MessagePort } from 'node:worker_threads';
import { expect, test } from 'vitest';
import { portStream } from './port-stream';

/** Node's port, with the events of Electron's. */
function streamOver(port: MessagePort): Duplex {
  const events = new EventEmitter();
  port.on('message', (data) => events.emit('message', { data })).on('close', () => events.emit('close'));
  const methods = { postMessage: (data: unknown) => port.postMessage(data), close: () => port.close(), start() {} };
  return portStream(Object.assign(events, methods));
}

function pair() {
  const { port1, port2 } = new MessageChannel();
  return { near: streamOver(port1), far: streamOver(port2), farPort: port2 };
}

test('a writer waits for a reader that has stopped, and every byte then arrives', async () => {
  const { near, far } = pair();
  const chunks = Array.from({ length: 64 }, () => randomBytes(65_536));
  for (const chunk of chunks) near.write(chunk);
  near.end();
  await once(far, 'readable');
  // Each round trip the other way gives the writer a chance to send more.
  for (const _ of chunks) {
    far.write('.');
    await once(near, 'data');
  }
  expect(far.readableLength).toBeLessThanOrEqual(3 * 65_536);
  expect((await buffer(far)).equals(Buffer.concat(chunks))).toBe(true);
});

test('the last bytes can be read after the other side has ended and closed', async () => {
  const { near, far, farPort } = pair();
  far.end();
  near.resume().end('the last bytes');
  await once(farPort, 'close');
  expect(String(await buffer(far))).toBe('the last bytes');
});

test('a side that is cut off closes the other, with no orderly end', async () => {
  const { near, far } = pair();
  near.destroy();
  await once(far.resume(), 'close');
  expect(far.readableEnded).toBe(false);
});
