import { readSync } from 'node:fs';
import type { IPty } from 'node-pty';
import { onProgramEnd, unixPtyOf } from './pty-internals';

const READ_BYTES = 4096;
/** More than a PTY holds. Without a limit, a child that outlives the program could keep us reading. */
const MAX_READS = 64;

/**
 * Delivers what a program wrote just before it exited. Node takes a hang-up for the end while the PTY still holds
 * output, and node-pty drops whatever is unread 200 ms after the exit. It also keeps the terminal open until then,
 * since a program that closes its own side first, as `cp` does, would be hung up on and seem to have failed.
 */
export function keepLastOutput(pty: IPty): void {
  const unix = unixPtyOf(pty);
  if (!unix) return;
  const { fd, stream } = unix;
  const [push, destroy] = [stream.push.bind(stream), stream.destroy.bind(stream)];
  let isDrained = false;
  const drain = (): void => {
    if (isDrained) return;
    isDrained = true;
    for (let reads = 0; reads < MAX_READS; reads++) {
      const bytes = readWaiting(fd);
      if (bytes.length === 0) return;
      push(bytes);
    }
  };
  stream.push = (chunk, encoding) => {
    if (chunk === null) drain();
    return push(chunk, encoding);
  };
  let hasEnded = false;
  let closeLater: (() => void) | undefined;
  onProgramEnd(pty, () => {
    hasEnded = true;
    closeLater?.();
  });
  stream.destroy = (error) => {
    drain();
    // A paused stream would drop what it holds. Reading it emits that as data.
    if (!stream.destroyed) stream.read(stream.readableLength);
    if (hasEnded) return destroy(error);
    closeLater ??= () => destroy(error);
    return stream;
  };
}

function readWaiting(fd: number): Buffer {
  const buffer = Buffer.allocUnsafe(READ_BYTES);
  try {
    return buffer.subarray(0, readSync(fd, buffer));
  } catch {
    // EIO at the real end, EAGAIN if something still holds the terminal open.
    return buffer.subarray(0, 0);
  }
}
