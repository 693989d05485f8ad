import { Duplex } from 'node:stream';
import type { MessagePortMain } from 'electron';

/** A stream over a message port. A port queues without bound, so each chunk waits until the reader asks for more. */
export function portStream(port: MessagePortMain): Duplex {
  let onMore: (() => void) | undefined;
  let hasEnded = false;
  const stream = new Duplex({
    read: () => port.postMessage('more'),
    write(chunk: Buffer, _encoding, done) {
      onMore = done;
      // Without the copy, the whole of the buffer that the chunk is a part of would be sent.
      port.postMessage(new Uint8Array(chunk));
    },
    final(done) {
      port.postMessage(null);
      done();
    },
  });
  port.on('message', ({ data }: { data: Uint8Array | 'more' | null }) => {
    hasEnded ||= data === null;
    if (data !== 'more') return void stream.push(data);
    const done = onMore;
    onMore = undefined;
    done?.();
  });
  // The last bytes before an orderly end may still be unread.
  port.on('close', () =>
    hasEnded && !stream.readableEnded ? stream.once('end', () => stream.destroy()) : stream.destroy(),
  );
  port.start();
  return stream.once('close', () => port.close());
}
