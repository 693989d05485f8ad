import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { z } from 'zod';
import { TaskQueue } from '../system/scheduling';

const WRITTEN_AT_ONCE = 1 << 20;

/** Where some bytes are in an entry's file of kept bytes, and their SHA-256. */
export const Kept = z.object({ at: z.int(), size: z.int(), digest: z.string() });
export type Kept = z.infer<typeof Kept>;

export type Content = Uint8Array | AsyncIterable<Uint8Array>;

export function digestOf(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex');
}

/** All the bytes that one entry keeps, one after another in one file, so that a single sync makes them all safe. */
export class KeptBytes {
  private file: FileHandle | undefined;
  private size = 0;
  /** Small files are written together, which is many times faster. */
  private unwritten: { blocks: Uint8Array[]; bytes: number } = { blocks: [], bytes: 0 };
  private readonly queue = new TaskQueue();

  constructor(private readonly path: string) {}

  /** The bytes are safe, and can be read, only after `close`. */
  add(content: Content): Promise<Kept> {
    return this.queue.run(async () => {
      if (!this.file) {
        this.file = await open(this.path, 'a', 0o600);
        this.size = (await this.file.stat()).size;
      }
      const [at, hash] = [this.size, createHash('sha256')];
      for await (const block of content instanceof Uint8Array ? [content] : content) {
        hash.update(block);
        this.size += block.length;
        this.unwritten.blocks.push(block);
        this.unwritten.bytes += block.length;
        if (this.unwritten.bytes >= WRITTEN_AT_ONCE) await this.flush();
      }
      return { at, size: this.size - at, digest: hash.digest('hex') };
    });
  }

  close(): Promise<void> {
    return this.queue.run(async () => {
      await this.flush();
      const { file } = this;
      this.file = undefined;
      try {
        await file?.sync();
      } finally {
        await file?.close();
      }
    });
  }

  /** After a failure the next `add` opens the file again, and so finds out how much of it is there. */
  private async flush(): Promise<void> {
    const { file } = this;
    const { blocks } = this.unwritten;
    this.unwritten = { blocks: [], bytes: 0 };
    if (!file || blocks.length === 0) return;
    await file.appendFile(Buffer.concat(blocks)).catch(async (error: unknown) => {
      this.file = undefined;
      await file.close();
      throw error;
    });
  }

  /** Throws at the end if the bytes are not those that were kept. */
  async *blocksOf({ at, size, digest }: Kept): AsyncGenerator<Uint8Array> {
    const hash = createHash('sha256');
    try {
      for await (const block of size > 0 ? createReadStream(this.path, { start: at, end: at + size - 1 }) : []) {
        hash.update(block);
        yield block;
      }
    } catch {
      // The digest then differs.
    }
    if (hash.digest('hex') !== digest) throw new Error(`Recto’s copy in ${this.path} is damaged or gone.`);
  }

  read(kept: Kept): Promise<Buffer> {
    return buffer(this.blocksOf(kept));
  }
}
