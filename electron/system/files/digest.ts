import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';

/** The SHA-256 of a file, or of its first `length` bytes, in hex. */
export async function digestOfFile(path: string | Buffer, length?: number): Promise<string> {
  const hash = createHash('sha256');
  for await (const block of createReadStream(path, { end: length && length - 1 })) hash.update(block);
  return hash.digest('hex');
}
