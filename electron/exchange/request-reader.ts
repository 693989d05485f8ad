import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf, messageOf, Refusal } from '@shared/errors';
import pLimit from 'p-limit';
import { writeJson } from '../system/files/atomic-file';
import { listFolder, readRegularFile } from '../system/files/files';
import { logError } from '../system/files/log';
import { describeInvalid } from '../system/files/stored-file';
import { watchPath } from '../system/files/watch';
import { coalesce, TaskQueue } from '../system/scheduling';
import type { Exchange } from './exchange';
import { isPlainFolder } from './exchange-folders';
import { isOnlyCopy, MAX_REQUEST_BYTES, nounFor, REQUEST_FILE, type Reply, Request } from './requests';

/** A sandboxed writer cannot remove its reply, so we do, once it has had time to read it. */
const REPLY_KEPT_MS = 60_000;
/** The writer of an older request may have stopped waiting for the reply. */
const WRITER_WAITS_MS = 3000;
const RETRY_MS = 3000;
/** More than one, so that a page that is slow to render holds up no other. Each may take many megabytes. */
const PAGES_AT_ONCE = 3;

export interface ReceivedRequest extends Request {
  id: string;
}

export interface RequestTaker {
  /** Called in the order of writing, each once the last has resolved. The `effect`s may overlap, and end in any order. */
  begin(request: ReceivedRequest): Promise<{ effect: Promise<Reply | undefined> }>;
  /** A page or report, whose request is undefined if unreadable, is about to go, and its writer will not hear why. A throw keeps it. */
  rescue(request: ReceivedRequest | undefined, reason: string, noun: string): Promise<void>;
  /** Called once for a request that failed and is kept. */
  onKept(reason: string, noun: string): void;
}

interface RequestFile {
  id: string;
  path: string;
  kind: string;
  isFromDropFolder: boolean;
}

/** Takes a session's requests. One is removed only once it has had its effect or was refused for good; else it is tried again. */
export class RequestReader {
  private readonly stops: (() => void)[];
  private readonly taking = new Map<string, Promise<void>>();
  private readonly publishing = pLimit(PAGES_AT_ONCE);
  private readonly beginnings = new TaskQueue();
  /** Why each request that failed is still there, by its id. */
  private readonly kept = new Map<string, string>();
  /** The requests that were written before this reader started. Their writers were told that Recto is closed. */
  private leftWaiting: Set<string> | undefined;
  private retry: NodeJS.Timeout | undefined;
  private isFinishing = false;

  constructor(
    private readonly exchange: Exchange,
    private readonly taker: RequestTaker,
  ) {
    this.stops = [exchange.requests, exchange.dropFolder].map((folder) => watchPath(folder, () => void this.look()));
    void this.look();
  }

  /** Resolves once every request written so far has been tried. */
  async drain(): Promise<void> {
    await this.look();
    await Promise.all(this.taking.values());
  }

  /** The last look before the folders go. A page or report that cannot be stored now is rescued; if that fails too, this throws. */
  async finish(): Promise<void> {
    await this.drain();
    this.isFinishing = true;
    await this.drain();
    this.isFinishing = false;
    const left = (await this.list()).find(({ kind }) => isOnlyCopy(kind));
    if (left)
      throw new Error(
        `One of its ${nounFor(left.kind)}s has not been stored yet. ${this.kept.get(left.id) ?? ''}`.trim(),
      );
  }

  dispose(): void {
    clearTimeout(this.retry);
    for (const stop of this.stops.splice(0)) stop();
  }

  private readonly look: () => Promise<void> = coalesce(async () => {
    try {
      // One that ends during the listing may still be in it.
      const underWay = new Set(this.taking.keys());
      const files = await this.list();
      this.leftWaiting ??= new Set(files.map(({ id }) => id));
      for (const id of this.kept.keys()) if (!files.some((file) => file.id === id)) this.kept.delete(id);
      for (const file of files.filter(({ path }) => !underWay.has(path))) {
        if (file.kind !== 'publish') await this.take(file);
        else {
          const taken = this.publishing(() => this.take(file)).finally(() => this.taking.delete(file.path));
          this.taking.set(file.path, taken);
        }
      }
    } catch (error) {
      logError(error);
    }
  });

  private async list(): Promise<RequestFile[]> {
    const { requests, dropFolder } = this.exchange;
    const files: RequestFile[] = [];
    for (const folder of (await isPlainFolder(dropFolder)) ? [requests, dropFolder] : [requests]) {
      for (const name of await listFolder(folder)) {
        const [, id, kind] = REQUEST_FILE.exec(name) ?? [];
        if (id && kind)
          files.push({
            id,
            path: join(folder, name),
            kind,
            isFromDropFolder: folder !== requests,
          });
      }
    }
    return files.sort((a, b) => a.id.localeCompare(b.id));
  }

  private async take(file: RequestFile): Promise<void> {
    let request: ReceivedRequest | undefined;
    try {
      const { effect } = await this.beginnings.run(async () => {
        request = await readRequest(file);
        this.checkOrder(request);
        return this.taker.begin(request);
      });
      await this.conclude(file, await effect);
    } catch (error) {
      await this.fail(file, request, error).catch((cause: unknown) => this.keep(file, messageOf(cause)));
    }
  }

  /** A revision must not overtake a kept request, which may be the page itself or an earlier revision. */
  private checkOrder({ id, body }: ReceivedRequest): void {
    if (body.kind !== 'publish' || body.replace === undefined) return;
    for (const [earlier, reason] of this.kept) if (earlier < id) throw new Error(reason);
  }

  private async fail(file: RequestFile, request: ReceivedRequest | undefined, error: unknown): Promise<void> {
    if (!(error instanceof Refusal) && !(this.isFinishing && request)) throw error;
    const isWriterGone =
      this.leftWaiting?.has(file.id) ||
      this.kept.has(file.id) ||
      Math.abs(Date.now() - Number.parseInt(file.id, 10)) > WRITER_WAITS_MS;
    if (isOnlyCopy(file.kind) && (isWriterGone || this.isFinishing))
      await this.taker.rescue(request, messageOf(error), nounFor(file.kind));
    await this.conclude(file, { error: messageOf(error) });
  }

  private async keep({ id, kind }: RequestFile, reason: string): Promise<void> {
    const isNews = !this.kept.has(id);
    this.kept.set(id, reason);
    clearTimeout(this.retry);
    if (this.stops.length > 0) this.retry = setTimeout(() => void this.look(), RETRY_MS);
    if (!isNews || !isOnlyCopy(kind)) return;
    this.taker.onKept(reason, nounFor(kind));
    await this.reply(id, {
      error: `The ${nounFor(kind)} could not be stored yet. ${reason} It is kept, and appears once it can be.`,
    });
  }

  private async conclude({ id, path }: RequestFile, reply: Reply | undefined): Promise<void> {
    this.kept.delete(id);
    if (reply) await this.reply(id, reply);
    await rm(path, { force: true, recursive: true }).catch(logError);
  }

  private async reply(id: string, reply: Reply): Promise<void> {
    const path = join(this.exchange.replies, `${id}.json`);
    await writeJson(path, reply, { durable: false }).catch(logError);
    setTimeout(() => void rm(path, { force: true }).catch(logError), REPLY_KEPT_MS).unref();
  }
}

async function readRequest({ id, path, isFromDropFolder }: RequestFile): Promise<ReceivedRequest> {
  try {
    const request = Request.parse(JSON.parse((await readRegularFile(path, MAX_REQUEST_BYTES)).toString()));
    // Any sandboxed command of any session can write to the drop folder, so it vouches for nothing.
    return { ...request, id, isOwn: request.isOwn && !isFromDropFolder };
  } catch (error) {
    // An error with a code is the system's, and may pass.
    throw codeOf(error) ? error : new Refusal(`The request is not valid (${describeInvalid(error)}).`);
  }
}
