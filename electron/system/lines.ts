import { closeSync, createReadStream, openSync, readSync } from 'node:fs';
import { createZstdDecompress } from 'node:zlib';

const BLOCK_BYTES = 1 << 20;
const NEWLINE = 0x0a;

/** A file's bytes from `start`. A `.zst` file is unpacked, and can only be read from its beginning. */
export async function* readBlocks(path: string, start = 0): AsyncGenerator<Buffer> {
  const file = createReadStream(path, { start, highWaterMark: BLOCK_BYTES });
  const unpacked = path.endsWith('.zst') ? file.pipe(createZstdDecompress({ chunkSize: BLOCK_BYTES >> 2 })) : undefined;
  file.on('error', (error) => unpacked?.destroy(error));
  try {
    yield* unpacked ?? file;
  } finally {
    file.destroy();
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
    if (start < block.length) this.parts.push(block.subarray(start));
    return lines;
  }

  /** What has no newline yet. */
  get rest(): Buffer {
    return Buffer.concat(this.parts);
  }
}

/** Up to `length` bytes. It blocks, because thousands of small reads are several times faster that way. */
export function readRange(path: string, start: number, length: number): Buffer {
  const file = openSync(path, 'r');
  try {
    const buffer = Buffer.allocUnsafe(length);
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
