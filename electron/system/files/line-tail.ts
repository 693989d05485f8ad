import { type FileHandle, open } from 'node:fs/promises';

/** The most that one look reads, however large the file is or however much it grew. */
const WINDOW_BYTES = 4 << 20;
const FIRST_LINE_BYTES = 256 << 10;
const NEWLINE = 0x0a;

/** Follows a file that grows by lines. It reads the first line and the end, and after that only what is new. */
export class LineTail {
  private offset = 0;
  private inode: number | undefined;

  constructor(readonly path: string) {}

  /** The whole lines added since the last call. A half-written line waits for its end; a replaced file starts over. */
  async read(): Promise<string[]> {
    const file = await open(this.path, 'r').catch(() => undefined);
    if (!file) return [];
    try {
      const { size, ino } = await file.stat();
      if (ino !== this.inode || size < this.offset) this.offset = 0;
      this.inode = ino;
      const start = Math.max(this.offset, size - WINDOW_BYTES);
      const skips = start > this.offset;
      const first = skips && this.offset === 0 ? wholeLines(await readAt(file, 0, FIRST_LINE_BYTES)).slice(0, 1) : [];
      const bytes = await readAt(file, start, size - start);
      const end = bytes.lastIndexOf(NEWLINE) + 1;
      if (end > 0) this.offset = start + end;
      return [...first, ...wholeLines(bytes).slice(skips ? 1 : 0)];
    } finally {
      await file.close();
    }
  }
}

async function readAt(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}

function wholeLines(bytes: Buffer): string[] {
  return bytes.toString().split('\n').slice(0, -1);
}
