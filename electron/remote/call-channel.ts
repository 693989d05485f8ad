import type { Duplex } from 'node:stream';
import { decode, ExtData, ExtensionCodec, encode } from '@msgpack/msgpack';
import type { Channel } from '../system/link/channel';
import { FrameSocket } from '../system/link/frame-socket';

const LONG_TEXT = { type: 0, characters: 100_000 };
const extensionCodec = new ExtensionCodec();
extensionCodec.register({
  type: LONG_TEXT.type,
  encode: () => null,
  decode: (bytes) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString(),
});
const DECODING = { extensionCodec, maxArrayLength: 1_000_000, maxMapLength: 100_000 };

/** The library measures a string one character at a time, which for a large page holds every key up for 140 ms. */
function withLongTextAsBytes(value: unknown): unknown {
  if (typeof value === 'string' && value.length > LONG_TEXT.characters)
    return new ExtData(LONG_TEXT.type, Buffer.from(value));
  if (Array.isArray(value)) return value.map(withLongTextAsBytes);
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, withLongTextAsBytes(each)]));
}

/** Calls over a lane, in MessagePack, since JSON has no place for an image's bytes. */
export function callChannel(lane: Duplex, maxBytes: number): Channel {
  const frames = new FrameSocket(lane, maxBytes);
  const channel: Channel = {
    onMessage: () => {},
    send: (message) => frames.send(encode(withLongTextAsBytes(message), { ignoreUndefined: true })),
    close: () => frames.close(),
    // After the messages that came before it.
    closed: frames.closed.then(() => new Promise((resolve) => setImmediate(resolve))),
  };
  // Each in a turn of its own, so that whoever awaits a reply has it before the event that followed it.
  frames.onMessage = (bytes) =>
    setImmediate(() => {
      try {
        channel.onMessage(decode(bytes as Uint8Array, DECODING));
      } catch {
        frames.close();
      }
    });
  return channel;
}
