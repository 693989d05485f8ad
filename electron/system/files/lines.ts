import { closeSync, createReadStream, openSync, readSync } from 'node:fs';
import { pipeline } from 'node:stream';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { createZstdDecompress } from 'node:zlib';

const BLOCK_BYTES = 1 << 20;
const NEWLINE = 0x0a;

/** Fresh memory costs more than the read that fills it, so blocks are used again. */
const spareBlocks: Buffer[] = [];

/** A file's bytes from `start`. Each block holds only until the next. A `.zst` file is unpacked, from its beginning. */
export async function* readBlocks(path: string, start = 0): AsyncGenerator<Buffer> {
  if (path.endsWith('.zst')) {
    const unpacked = createZstdDecompress({ chunkSize: BLOCK_BYTES >> 2 });
    // A failure of either stream is thrown by the loop over the last.
    return yield* pipeline(createReadStream(path), unpacked, () => {});
  }
  const file = openSync(path, 'r');
  const block = spareBlocks.pop() ?? Buffer.allocUnsafe(BLOCK_BYTES);
  try {
    for (let position = start; ; ) {
      // A blocking read and then a pause for others is quicker than a trip to the thread pool.
      const bytesRead = readSync(file, block, 0, BLOCK_BYTES, position);
      if (bytesRead === 0) return;
      position += bytesRead;
      yield block.subarray(0, bytesRead);
      await letOthersRun();
    }
  } finally {
    spareBlocks.push(block);
    closeSync(file);
  }
}

/** Cuts blocks into lines, without their newlines. */
export class LineSplitter {
  private parts: Buffer[] = [];

  push(block: Buffer): Buffer[] {
    const lines: Buffer[] = [];
    let start = 0;
    for (let end = block.indexOf(NEWLINE); end >= 0; end = block.indexOf(NEWLINE, start)) {
      const part = block.subarray(start, end);
      lines.push(this.parts.length ? Buffer.concat([...this.parts.splice(0), part]) : part);
      start = end + 1;
    }
    if (start < block.length) this.parts.push(Buffer.from(block.subarray(start)));
    return lines;
  }

  /** What has no newline yet. */
  get rest(): Buffer {
    return Buffer.concat(this.parts);
  }
}

/** Up to `length` bytes. It blocks, because thousands of small reads are several times faster that way. */
export function readRange(
  path: string,
  start: number,
  length: number,
  buffer: Buffer = Buffer.allocUnsafe(length),
): Buffer {
  const file = openSync(path, 'r');
  try {
    return buffer.subarray(0, readSync(file, buffer, 0, length, start));
  } finally {
    closeSync(file);
  }
}

/** The JSON object on a line; undefined if there is none. */
export function parseLine(line: Buffer | string): Record<string, unknown> | undefined {
  try {
    // Trimming takes off a BOM too.
    const value: unknown = JSON.parse(line.toString().trim());
    return typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : undefined;
  } catch {
    return undefined;
  }
}
