import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { exists } from '../../system/files/files';
import { coalesce } from '../../system/scheduling';
import { type Ask, AskClosedError, type Verdict } from '../ask';
import { lenient } from '../reported-values';
import { NoReplyError, ServerClient, type ServerMessage } from './server-client';
import { FileChange, questionId, type ReadRequest, RequestParams, readRequest } from './server-requests';

const Status = z.object({ activeFlags: z.array(z.string()).catch([]) });
const Loaded = z.object({ data: z.array(z.string()) });
const Read = z.object({ thread: z.object({ status: Status }) });
const Configured = z.object({ thread: z.object({ model: z.string(), reasoningEffort: z.string().nullish() }) });
const Turns = z.array(z.object({ items: z.array(z.unknown()) })).catch([]);
/** An older server ignores the request for one turn, and gives them all. */
const Resumed = z.object({ thread: z.object({ turns: Turns }), initialTurnsPage: lenient(z.object({ data: Turns })) });
const Queued = z.object({ queuedSubmission: z.object({ id: z.string() }) });
const Notification = z.object({
  threadId: z.string(),
  status: lenient(Status),
  requestId: z.unknown().optional(),
  item: lenient(FileChange),
});

interface Request {
  id: NonNullable<ServerMessage['id']>;
  method: string;
  params: RequestParams;
}

/**
 * Recto as the second client of a tab's server. It subscribes to a thread only while that waits for the user, since a
 * subscriber is sent every word of a reply and keeps the thread loaded. The server then repeats what is open.
 */
export class ServerLink {
  private client: ServerClient | undefined;
  private readonly waitingThreads = new Set<string>();
  private readonly subscribed = new Set<string>();
  private readonly requests = new Map<string, Request>();
  private readonly edits = new Map<string | undefined, FileChange>();
  private isDisposed = false;

  constructor(
    private readonly socket: string,
    private readonly dir: string,
    private readonly changed: () => void,
  ) {}

  get isConnected(): boolean {
    return this.client !== undefined;
  }

  get asks(): Ask[] {
    return [...this.requests].flatMap(([id, request]) => {
      const read = this.subscribed.has(request.params.threadId) ? this.read(request) : undefined;
      return read ? { ...read.ask, id, answerable: Boolean(read.replyTo) } : [];
    });
  }

  /** Connects if there is a server, and subscribes to the threads that wait. What fails is tried again at the next call. */
  readonly follow: () => Promise<void> = coalesce(async () => {
    const client = this.client ?? (await this.connect().catch(() => undefined));
    if (!client) return;
    for (const threadId of this.subscribed) {
      if (this.waitingThreads.has(threadId)) continue;
      this.subscribed.delete(threadId);
      await client.call('thread/unsubscribe', { threadId }).catch(() => {});
    }
    for (const threadId of this.waitingThreads) {
      if (!this.subscribed.has(threadId)) await this.subscribe(client, threadId).catch(() => {});
    }
  });

  async reply(askId: string, verdict: Verdict): Promise<boolean> {
    const { client } = this;
    const request = this.requests.get(askId);
    const result = request && this.read(request)?.replyTo?.(verdict);
    if (!client || !request || !result) throw new AskClosedError();
    this.requests.delete(askId);
    await client
      .send({ id: request.id, result })
      .catch(() => Promise.reject(new AskClosedError()))
      .finally(this.changed);
    if (verdict.type !== 'no' || !verdict.words) return true;
    // A refusal has no field for a reason, so it follows as a message: in this turn, unless that is over.
    const { threadId, turnId: expectedTurnId } = request.params;
    await client
      .call('turn/steer', { threadId, expectedTurnId, input: [{ type: 'text', text: verdict.words }] })
      .catch(async (error: unknown) => {
        if (error instanceof NoReplyError || !(await this.queue(threadId, verdict.words, false))) throw error;
      });
    return true;
  }

  /**
   * Gives false if the message is certainly not queued: there is no server, or it refused, as an older one does. Throws
   * if that is not known. After Esc the queue is paused, and `isPaused` has this message start all the same.
   */
  async queue(threadId: string, text: string, isPaused: boolean): Promise<boolean> {
    const { client } = this;
    if (!client) return false;
    const message = { threadId, clientUserMessageId: randomUUID(), input: [{ type: 'text', text }] };
    let reply: unknown;
    try {
      reply = await client.call('thread/queue/add', message);
    } catch (error) {
      if (error instanceof NoReplyError) throw new Error(`${error.message} The message may or may not have arrived.`);
      return false;
    }
    const queuedSubmissionId = Queued.safeParse(reply).data?.queuedSubmission.id;
    // Starting fails if a turn has begun meanwhile, after which the queue moves again.
    if (isPaused) await client.call('thread/queue/start', { threadId, queuedSubmissionId }).catch(() => {});
    return true;
  }

  /** Starts a turn in the loaded thread whose id begins with `idPrefix`. */
  async startTurn(idPrefix: string, text: string, images: string[]): Promise<void> {
    const input = [...images.map((path) => ({ type: 'localImage', path })), { type: 'text', text }];
    await this.client?.call('turn/start', { threadId: await this.loadedThread(idPrefix), input });
  }

  /** Puts that thread in Plan mode, with the model and effort that it has. The TUI follows. */
  async enterPlanMode(idPrefix: string): Promise<void> {
    const threadId = await this.loadedThread(idPrefix);
    const { model, reasoningEffort } = Configured.parse(await this.client?.call('thread/read', { threadId })).thread;
    // With no instructions of ours, Codex gives the model its own for the mode.
    const settings = { model, reasoning_effort: reasoningEffort, developer_instructions: null };
    await this.client?.call('thread/settings/update', { threadId, collaborationMode: { mode: 'plan', settings } });
  }

  dispose(): void {
    this.isDisposed = true;
    this.client?.close();
  }

  private async loadedThread(idPrefix: string): Promise<string | undefined> {
    return Loaded.parse(await this.client?.call('thread/loaded/list', {})).data.find((id) => id.startsWith(idPrefix));
  }

  private read({ method, params }: Request): ReadRequest | undefined {
    return readRequest(method, params, this.dir, this.edits.get(params.itemId));
  }

  private async connect(): Promise<ServerClient | undefined> {
    if (this.isDisposed || !(await exists(this.socket))) return undefined;
    const client = await ServerClient.connect(this.socket);
    this.client = client;
    client.onMessage = (message) => this.receive(message);
    void client.closed.then(() => {
      this.client = undefined;
      for (const known of [this.waitingThreads, this.subscribed, this.requests, this.edits]) known.clear();
      this.changed();
    });
    if (this.isDisposed) client.close();
    for (const threadId of Loaded.parse(await client.call('thread/loaded/list', {})).data) {
      const read = Read.safeParse(await client.call('thread/read', { threadId }).catch(() => {})).data;
      if (read?.thread.status.activeFlags.length) this.waitingThreads.add(threadId);
    }
    return client;
  }

  /** A request for an edit does not hold the edit, which is in the turn under way. */
  private async subscribe(client: ServerClient, threadId: string): Promise<void> {
    const wanted = { threadId, excludeTurns: true, initialTurnsPage: { limit: 1, itemsView: 'full' } };
    const { thread, initialTurnsPage } = Resumed.parse(await client.call('thread/resume', wanted));
    for (const item of (initialTurnsPage?.data[0] ?? thread.turns.at(-1))?.items ?? []) {
      const edit = FileChange.safeParse(item).data;
      if (edit) this.edits.set(edit.id, edit);
    }
    this.subscribed.add(threadId);
    this.changed();
  }

  private receive({ id, method = '', params }: ServerMessage): void {
    if (id !== undefined) {
      const read = RequestParams.safeParse(params).data;
      if (!read) return;
      const askId = read.questions ? questionId(read.turnId, read.itemId) : [read.turnId, read.itemId, id].join('-');
      this.requests.set(askId, { id, method, params: read });
      this.changed();
      return;
    }
    const { threadId, status, requestId, item } = Notification.safeParse(params).data ?? {};
    if (item) this.edits.set(item.id, item);
    if (method === 'serverRequest/resolved') this.close((request) => request.id === requestId);
    if (method !== 'thread/status/changed' || !threadId) return;
    if (status?.activeFlags.length) this.waitingThreads.add(threadId);
    else {
      this.waitingThreads.delete(threadId);
      this.close((request) => request.params.threadId === threadId);
    }
    if (this.waitingThreads.size === 0) this.edits.clear();
    void this.follow();
  }

  private close(isOver: (request: Request) => boolean): void {
    for (const [key, request] of this.requests) if (isOver(request) && this.requests.delete(key)) this.changed();
  }
}
