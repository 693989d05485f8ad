// Git LFS keeps a short pointer in git, and the file itself in .git/lfs. Both can be read without running it.
import { resolve } from 'node:path';
import type { Checkout } from './checkout';
import { objectsAt, readBlobs } from './objects';

const POINTER_BYTES = 1024;
const POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\noid sha256:([0-9a-f]{64})\nsize (\d+)\n$/;

export interface Pointer {
  /** The SHA-256 of the file. */
  digest: string;
  bytes: number;
}

/** The blobs among these that are LFS pointers, by id. */
export async function pointersAmong(checkout: Checkout, ids: string[]): Promise<Map<string, Pointer>> {
  const short = (await objectsAt(checkout, ids)).flatMap((each) => (each && each.bytes < POINTER_BYTES ? each.id : []));
  const pointers = new Map<string, Pointer>();
  for (const [id, blob] of await readBlobs(checkout, short)) {
    const [, digest, bytes] = POINTER.exec(blob.toString()) ?? [];
    if (digest) pointers.set(id, { digest, bytes: Number(bytes) });
  }
  return pointers;
}

/** Where the file is, if it has been downloaded. */
export function lfsPathOf({ commonDir, settings }: Checkout, { digest }: Pointer): string {
  const storage = settings.get('lfs.storage') || 'lfs';
  return resolve(commonDir, storage, 'objects', digest.slice(0, 2), digest.slice(2, 4), digest);
}
