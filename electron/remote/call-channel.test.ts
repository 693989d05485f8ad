import { duplexPair } from 'node:stream';
import { expect, test } from 'vitest';
import { callChannel } from './call-channel';

test('text of any length and bytes arrive as they were sent', async () => {
  const lanes = duplexPair();
  const [near, far] = lanes.map((lane) => callChannel(lane, 1 << 24));
  const long = `\ufeff${'パン 🍞 '.repeat(50_000)}`;
  const message = { pages: [{ short: 'rye', long }], bytes: Buffer.from([0, 255]), none: null };
  const arrived = new Promise((resolve) => Object.assign(far, { onMessage: resolve }));
  near.send(message);
  expect(await arrived).toEqual(message);
});
