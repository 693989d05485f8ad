import type { ReadStream } from 'node:tty';
import type { IPty } from 'node-pty';

/** All that we use of node-pty beyond its public API, so its version is pinned. Undefined on Windows. */
export function unixPtyOf(pty: IPty): { fd: number; stream: ReadStream } | undefined {
  if (process.platform === 'win32') return undefined;
  const { fd, _socket: stream } = pty as unknown as { fd: number; _socket: ReadStream };
  return { fd, stream };
}

/** Calls back as soon as node-pty knows of the exit. It tells of that itself only once the terminal has been closed. */
export function onProgramEnd(pty: IPty, callback: () => void): void {
  let hasEnded = false;
  Object.defineProperty(pty, '_boundClose', {
    get: () => hasEnded,
    set() {
      hasEnded = true;
      setImmediate(callback);
    },
  });
}
