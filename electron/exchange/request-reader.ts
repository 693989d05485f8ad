import { lstat, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isDiskFull, messageOf } from '@shared/errors';
import { writeJson } from '../system/files/atomic-file';
import { ensurePrivateFolder, listFolder, readRegularFile } from '../system/files/files';
import { logError } from '../system/files/log';
import { describeInvalid } from '../system/files/stored-file';
import { watchPath } from '../system/files/watch';
import { coalesce } from '../system/scheduling';
import type { Exchange } from './exchange';
import { MAX_REQUEST_BYTES, REQUEST_FILE, type Reply, Request } from './requests';

/** A sandboxed writer cannot remove its reply, so we do, once it has had time to read it. */
const REPLY_KEPT_MS = 60_000;
const WRITER_WAITS_MS = 3000;

export interface ReceivedRequest extends Request {
  id: string;
}

/** Takes a session's requests, in order. A file is removed only after its request has had its effect. */
export class RequestReader {
  private readonly stops: (() => void)[];

  constructor(
    private readonly exchange: Exchange,
    private readonly handle: (request: ReceivedRequest) => Promise<Reply | undefined>,
    private readonly onRefused: (message: string) => void,
  ) {
    this.stops = [exchange.requests, exchange.dropFolder].map((folder) => watchPath(folder, () => void this.drain()));
    void this.drain();
  }

  readonly drain: () => Promise<void> = coalesce(async () => {
    try {
      const { requests, dropFolder } = this.exchange;
      const folders = (await isPlainFolder(dropFolder)) ? [requests, dropFolder] : [requests];
      const listings = await Promise.all(folders.map(listFolder));
      const files = folders.flatMap((folder, at) => (listings[at] ?? []).map((name) => ({ folder, name })));
      for (const { folder, name } of files.sort((a, b) => a.name.localeCompare(b.name))) await this.take(folder, name);
    } catch (error) {
      logError(error);
    }
  });

  dispose(): void {
    for (const stop of this.stops) stop();
  }

  private async take(folder: string, name: string): Promise<void> {
    const [, id] = REQUEST_FILE.exec(name) ?? [];
    if (!id) return;
    const path = join(folder, name);
    let reply: Reply | undefined;
    try {
      const request = await readRequest(path);
      // Any sandboxed command of any session can write to the drop folder, so it vouches for nothing.
      reply = await this.handle({ ...request, id, isOwn: request.isOwn && folder === this.exchange.requests });
    } catch (error) {
      reply = { error: messageOf(error) };

      // The user hears of it only when the writer cannot.
      if (isDiskFull(error) || Date.now() - Number.parseInt(id, 10) > WRITER_WAITS_MS) this.onRefused(reply.error);
      // It may be the only copy of a page, so it stays for the next look.
      if (isDiskFull(error)) return;
    }
    if (reply) {
      const replyPath = join(this.exchange.replies, `${id}.json`);
      await writeJson(replyPath, reply, { durable: false }).catch(logError);
      setTimeout(() => rm(replyPath, { force: true }).catch(logError), REPLY_KEPT_MS).unref();
    }
    await rm(path, { force: true }).catch(logError);
  }
}

export async function prepareExchange(exchange: Exchange): Promise<void> {
  for (const folder of [exchange.requests, exchange.replies, dirname(exchange.dropFolder), exchange.dropFolder]) {
    await ensurePrivateFolder(folder);
  }
}

export async function removeExchange(exchange: Exchange): Promise<void> {
  if (await isPlainFolder(exchange.dropFolder)) await rm(exchange.dropFolder, { recursive: true, force: true });
  await rm(exchange.root, { recursive: true, force: true });
}

async function readRequest(path: string): Promise<Request> {
  const bytes = await readRegularFile(path, MAX_REQUEST_BYTES);
  try {
    return Request.parse(JSON.parse(bytes.toString()));
  } catch (error) {
    throw new Error(`The request is not valid (${describeInvalid(error)}).`);
  }
}

/** False if a link has been put in place of the folder or its parent. */
async function isPlainFolder(path: string): Promise<boolean> {
  const entries = await Promise.all([path, dirname(path)].map((each) => lstat(each).catch(() => undefined)));
  return entries.every((entry) => entry?.isDirectory());
}
