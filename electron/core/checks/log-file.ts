// A log on disk, bounded by its head and its tail. A position in a log counts all that was printed, kept or not.
import { closeSync, openSync, renameSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import type { LogPiece } from '@shared/check';
import { LIMITS } from '@shared/limits';

const HEAD_BYTES = LIMITS.checkLogBytes / 5;
const NOTICE_BYTES = 100;
const TAIL_BYTES = LIMITS.checkLogBytes - HEAD_BYTES - NOTICE_BYTES;
const NOTICE = /^\x1b\[0m\n\[Recto left out (\d+) bytes here\.\]\n/;
/** A log that is past its limit is written anew this often. */
const REWRITE_MS = 1000;
const PIECE_BYTES = 1 << 19;

export class LogWriter {
  private readonly head = Buffer.allocUnsafe(HEAD_BYTES);
  /** A ring: each byte after the head has its place here, until a later one takes it. */
  private readonly tail = Buffer.allocUnsafe(TAIL_BYTES);
  private printed = 0;
  private readonly file: number;
  private rewrite: NodeJS.Timeout | undefined;

  constructor(private readonly path: string) {
    this.file = openSync(path, 'w', 0o600);
  }

  write(bytes: Buffer): void {
    for (let at = 0; at < bytes.length; ) {
      const isHead = this.printed < HEAD_BYTES;
      const place = isHead ? this.printed : (this.printed - HEAD_BYTES) % TAIL_BYTES;
      const copied = bytes.copy(isHead ? this.head : this.tail, place, at);
      at += copied;
      this.printed += copied;
    }
    if (this.printed <= HEAD_BYTES + TAIL_BYTES) writeFileSync(this.file, bytes);
    else this.rewrite ??= setTimeout(() => this.writeEnds(), REWRITE_MS);
  }

  close(): void {
    if (this.rewrite) this.writeEnds();
    closeSync(this.file);
  }

  private writeEnds(): void {
    clearTimeout(this.rewrite);
    this.rewrite = undefined;
    const oldest = (this.printed - HEAD_BYTES) % TAIL_BYTES;
    const notice = Buffer.from(`\x1b[0m\n[Recto left out ${this.printed - HEAD_BYTES - TAIL_BYTES} bytes here.]\n`);
    const ends = Buffer.concat([this.head, notice, this.tail.subarray(oldest), this.tail.subarray(0, oldest)]);
    writeFileSync(`${this.path}.new`, ends, { mode: 0o600 });
    renameSync(`${this.path}.new`, this.path);
  }
}

/** What a log has from a position on, up to half a MiB. */
export async function readLogPiece(path: string, from: number): Promise<Omit<LogPiece, 'isLive'>> {
  const file = await open(path);
  const read = async (position: number, length: number): Promise<Buffer> => {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
    return buffer.subarray(0, bytesRead);
  };
  try {
    const { size } = await file.stat();
    const [notice = '', leftOut = 0] = NOTICE.exec((await read(HEAD_BYTES, NOTICE_BYTES)).toString('latin1')) ?? [];
    const shift = from < HEAD_BYTES ? 0 : Number(leftOut) - notice.length;
    const start = from >= HEAD_BYTES && from < HEAD_BYTES + Number(leftOut) ? HEAD_BYTES : from - shift;
    const end = Math.min(size, start + PIECE_BYTES, from < HEAD_BYTES ? HEAD_BYTES : size);
    return { bytes: await read(start, Math.max(0, end - start)), next: end + shift, hasMore: end < size };
  } finally {
    await file.close();
  }
}
