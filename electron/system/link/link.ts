import { Refusal, UsageError } from '@shared/errors';
import type { z } from 'zod';
import { logError } from '../files/log';
import { type CallTable, HELLO, LINK_VERSION, Reply } from './calls';
import type { Channel } from './channel';

/** Beats are counted, not time, so that our own stall or a sleeping laptop never passes for the peer's silence. */
const MISSED_BEATS = 3;

/** No reply came. The peer may only be slow, and may yet carry the call out. */
export class NoReplyError extends Error {}

export interface LinkOptions {
  /** Names the other side in errors, at the start of a sentence. */
  peer: string;
  deadlineMs: number;
  /** Absent for a peer that cannot reply while it works. */
  heartbeatMs?: number;
  onEvent?(event: unknown): void;
  /** The heartbeat has stopped, or is back. */
  onSilence?(isSilent: boolean): void;
}

/** The calling side of every link. No call waits for ever: it ends at its deadline, or when the heartbeat stops. */
export class Link<Table extends CallTable> {
  private readonly pending = new Map<number, { resolve(reply: Reply): void; reject(error: Error): void }>();
  private calls = 0;
  private missedBeats = 0;
  private isClosed = false;

  constructor(
    private readonly table: Table,
    private readonly channel: Channel,
    private readonly options: LinkOptions,
  ) {
    const { heartbeatMs } = options;
    const heartbeat = heartbeatMs === undefined ? undefined : setInterval(() => this.beat(), heartbeatMs).unref();
    channel.onMessage = (message) => this.receive(message);
    void channel.closed.then(() => {
      this.isClosed = true;
      clearInterval(heartbeat);
      this.failPending(this.closedError());
    });
  }

  /** Makes sure that the peer is listening, so that a call is not left for it to carry out after we have given up. */
  async greet(): Promise<void> {
    const { value: version } = await this.sendCall(HELLO, undefined, this.options.deadlineMs);
    if (version !== LINK_VERSION) throw new Error(`${this.options.peer} is from another version. Restart it.`);
  }

  async call<Name extends keyof Table & string>(
    name: Name,
    input: z.input<Table[Name]['input']>,
  ): Promise<z.output<Table[Name]['output']>> {
    const { output, seconds = this.options.deadlineMs / 1000 } = this.table[name] as Table[Name];
    const { value, error, usage, refusal } = await this.sendCall(name, input, seconds * 1000);
    if (error !== undefined) throw new (usage ? UsageError : refusal ? Refusal : Error)(error);
    return output.parse(value) as z.output<Table[Name]['output']>;
  }

  close(): void {
    this.channel.close();
  }

  private async sendCall(name: string, input: unknown, deadlineMs: number): Promise<Reply> {
    if (this.isClosed) throw this.closedError();
    const call = ++this.calls;
    const reply = new Promise<Reply>((resolve, reject) => this.pending.set(call, { resolve, reject }));
    const late = (): void =>
      this.pending
        .get(call)
        ?.reject(new NoReplyError(`${this.options.peer} did not answer within ${deadlineMs / 1000} seconds.`));
    // One more pass of the event loop first: if it was we who stalled, the reply is waiting to be read.
    const timer = Number.isFinite(deadlineMs) ? setTimeout(() => setImmediate(late), deadlineMs) : undefined;
    try {
      this.channel.send({ call, name, input });
      return await reply;
    } finally {
      clearTimeout(timer);
      this.pending.delete(call);
    }
  }

  private receive(message: unknown): void {
    const wasSilent = this.missedBeats > MISSED_BEATS;
    this.missedBeats = 0;
    try {
      if (wasSilent) this.options.onSilence?.(false);
      const reply = Reply.safeParse(message).data;
      if (reply) this.pending.get(reply.reply)?.resolve(reply);
      else this.options.onEvent?.(message);
    } catch (error) {
      // Thrown on, a fault in one listener would cut the link for all.
      logError(error);
    }
  }

  private beat(): void {
    if (this.missedBeats++ === 0) this.channel.send({ call: 0, name: HELLO });
    if (this.missedBeats === MISSED_BEATS + 1) this.options.onSilence?.(true);
    if (this.missedBeats > MISSED_BEATS) this.failPending(new NoReplyError(`${this.options.peer} is not answering.`));
  }

  private failPending(error: Error): void {
    for (const { reject } of this.pending.values()) reject(error);
  }

  private closedError(): Error {
    return new NoReplyError(`${this.options.peer} closed the connection before it replied.`);
  }
}
