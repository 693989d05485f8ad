import { lstat, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { ensurePrivateFolder } from '../system/files/files';
import type { Exchange } from './exchange';

export async function prepareExchange(exchange: Exchange): Promise<void> {
  for (const folder of [exchange.requests, exchange.replies, dirname(exchange.dropFolder), exchange.dropFolder]) {
    await ensurePrivateFolder(folder);
  }
}

/** The tool server is not among a session's processes, and may still be writing here just after they have ended. */
function removeFolder(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true, maxRetries: 5 });
}

/** Drops what the last launch reported, which would pass for the next one's. */
export async function clearReports({ agentFolder, signals }: Exchange): Promise<void> {
  await Promise.all([agentFolder, signals].map(removeFolder));
  await ensurePrivateFolder(agentFolder);
}

export async function removeExchange(exchange: Exchange): Promise<void> {
  if (await isPlainFolder(exchange.dropFolder)) await removeFolder(exchange.dropFolder);
  // A process that was killed leaves its socket behind. A pipe on Windows goes by itself.
  for (const kind of process.platform === 'win32' ? [] : (['ask', 'server'] as const))
    await rm(exchange.home.socket(`${kind}-${exchange.sessionId}`), { force: true });
  await removeFolder(exchange.root);
}

/** False if a link has been put in place of the folder or its parent. */
export async function isPlainFolder(path: string): Promise<boolean> {
  const entries = await Promise.all([path, dirname(path)].map((each) => lstat(each).catch(() => undefined)));
  return entries.every((entry) => entry?.isDirectory());
}
