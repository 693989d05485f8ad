import { lstat, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { ensurePrivateFolder } from '../system/files/files';
import type { Exchange } from './exchange';

export async function prepareExchange(exchange: Exchange): Promise<void> {
  for (const folder of [exchange.requests, exchange.replies, dirname(exchange.dropFolder), exchange.dropFolder]) {
    await ensurePrivateFolder(folder);
  }
}

export async function removeExchange(exchange: Exchange): Promise<void> {
  if (await isPlainFolder(exchange.dropFolder)) await rm(exchange.dropFolder, { recursive: true, force: true });
  // A process that was killed leaves its socket behind. A pipe on Windows goes by itself.
  for (const kind of process.platform === 'win32' ? [] : (['ask', 'server'] as const))
    await rm(exchange.home.socket(`${kind}-${exchange.sessionId}`), { force: true });
  await rm(exchange.root, { recursive: true, force: true });
}

/** False if a link has been put in place of the folder or its parent. */
export async function isPlainFolder(path: string): Promise<boolean> {
  const entries = await Promise.all([path, dirname(path)].map((each) => lstat(each).catch(() => undefined)));
  return entries.every((entry) => entry?.isDirectory());
}
