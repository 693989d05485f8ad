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

/** The descriptors of a new terminal's two ends, with no program in it. Neither blocks. Not for Windows. */
export async function openBareTerminal(columns: number, rows: number): Promise<{ master: number; slave: number }> {
  const { native } = (await import('node-pty')) as unknown as {
    native: { open(columns: number, rows: number): { master: number; slave: number } };
  };
  return native.open(columns, rows);
}
