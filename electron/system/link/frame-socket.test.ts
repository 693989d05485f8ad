import fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeFrame, FrameDecoder } from './frame-socket';

test('frames arrive whole and in order however the stream is cut', () => {
  const message = fc.oneof(
    fc.uint8Array().map((bytes) => Buffer.from(bytes)),
    fc.string({ unit: 'grapheme' }).map((text) => ({ text })),
  );
  fc.assert(
    fc.property(fc.array(message), fc.integer({ min: 1, max: 40 }), (messages, size) => {
      const stream = Buffer.concat(messages.map(encodeFrame));
      const decoder = new FrameDecoder();
      const received: unknown[] = [];
      for (let at = 0; at < stream.length; at += size) received.push(...decoder.push(stream.subarray(at, at + size)));
      expect(received).toEqual(messages);
    }),
    { seed: 1 },
  );
});

test('another protocol is refused at once', () => {
  expect(() => new FrameDecoder().push(Buffer.from('GET / HTTP/1.1\r\n'))).toThrow('Not a frame');
});
