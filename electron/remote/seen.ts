import { createHash } from 'node:crypto';
import { readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { LIMITS } from '@shared/limits';
import type { z } from 'zod';
import { writeAtomically } from '../system/files/atomic-file';
import { listFolder } from '../system/files/files';
import { TaskQueue } from '../system/scheduling';

const SWEEP_BYTES = LIMITS.hostCacheBytes / 8;

/** What a host last said, to show while it is unreachable. It is a cache: a failure to write or read it costs only that. */
export class Seen {
  private readonly turns = new TaskQueue();
  private readonly unwritten = new Map<string, unknown>();
  private sinceSweep = SWEEP_BYTES;

  constructor(private readonly folder: string) {}

  put(key: string, value: unknown): void {
    const isDue = this.unwritten.has(key);
    this.unwritten.set(key, value);
    if (!isDue) this.turns.run(() => this.write(key)).catch(() => {});
  }

  get<T>(key: string, schema: z.ZodType<T>): Promise<T | undefined> {
    return this.turns
      .run(async () => schema.parse(deserialize(await readFile(this.pathOf(key)))))
      .catch(() => undefined);
  }

  settled(): Promise<void> {
    return this.turns.run(async () => {});
  }

  private pathOf(key: string): string {
    return join(this.folder, createHash('sha256').update(key).digest('hex').slice(0, 32));
  }

  private async write(key: string): Promise<void> {
    const bytes = serialize(this.unwritten.get(key));
    this.unwritten.delete(key);
    await writeAtomically(this.pathOf(key), bytes, { durable: false });
    // A small file takes a whole block.
    this.sinceSweep += Math.max(bytes.length, 4096);
    if (this.sinceSweep >= SWEEP_BYTES) await this.sweep();
  }

  private async sweep(): Promise<void> {
    this.sinceSweep = 0;
    const paths = (await listFolder(this.folder)).map((name) => join(this.folder, name));
    const files = await Promise.all(paths.map(async (path) => ({ path, ...(await stat(path)) })));
    let total = 0;
    for (const { path, size } of files.sort((a, b) => b.mtimeMs - a.mtimeMs)) {
      total += Math.max(size, 4096);
      if (total > LIMITS.hostCacheBytes - SWEEP_BYTES) await rm(path);
    }
  }
}
