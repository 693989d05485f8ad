import { writeSync } from 'node:fs';
import { codeOf } from '@shared/errors';
import { TERMINAL_LIMITS } from '@shared/terminal-limits';
import type { IPty } from 'node-pty';
import { unixPtyOf } from './pty-internals';

/** A program that is not reading is tried less and less often, down to this. */
const SLOWEST_RETRY_MS = 32;

/**
 * Writes to a program, in order, and holds what it is not yet reading. node-pty's own queue has no bound, and
 * keeps a core busy for as long as it waits.
 */
export class InputQueue {
  private waiting: { bytes: Uint8Array; isReply: boolean }[] = [];
  private replyBytes = 0;
  private retry: NodeJS.Timeout | undefined;
  private retryMs = 1;

  constructor(private readonly pty: IPty) {}

  /** The user's own input, which is never dropped. */
  type(bytes: Uint8Array): void {
    this.waiting.push({ bytes, isReply: false });
    this.flush();
  }

  /** Dropped whole if the program has left too many unread. */
  reply(text: string): void {
    if (this.replyBytes + text.length > TERMINAL_LIMITS.unreadReplyBytes) return;
    // Not a Buffer: a small one would keep 8 KiB of Node's shared pool in memory while it waits.
    const bytes = new TextEncoder().encode(text);
    this.replyBytes += bytes.length;
    this.waiting.push({ bytes, isReply: true });
    if (!this.retry) this.flush();
  }

  private flush(): void {
    clearTimeout(this.retry);
    this.retry = undefined;
    for (let next = this.waiting[0]; next; next = this.waiting[0]) {
      const written = this.write(next.bytes);
      if (written > 0) this.retryMs = 1;
      if (next.isReply) this.replyBytes -= written;
      if (written < next.bytes.length) {
        next.bytes = next.bytes.subarray(written);
        this.retry = setTimeout(() => this.flush(), this.retryMs);
        this.retryMs = Math.min(2 * this.retryMs, SLOWEST_RETRY_MS);
        return;
      }
      this.waiting.shift();
    }
  }

  /** Gives how many of the bytes need not be written again. */
  private write(bytes: Uint8Array): number {
    const unix = unixPtyOf(this.pty);
    // Once the PTY is closed, its descriptor may be another terminal's.
    if (unix?.stream.destroyed) return bytes.length;
    try {
      if (unix) return writeSync(unix.fd, bytes);
      this.pty.write(Buffer.from(bytes));
    } catch (error) {
      // Any other error means that the program has gone.
      if (codeOf(error) === 'EAGAIN') return 0;
    }
    return bytes.length;
  }
}
