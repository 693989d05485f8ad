import { once } from 'node:events';
import { type ClientHttp2Session, type ClientHttp2Stream, connect, type IncomingHttpHeaders } from 'node:http2';
import type { Duplex } from 'node:stream';
import { LIMITS } from '@shared/limits';
import { z } from 'zod';
import { describeInvalid } from '../system/files/stored-file';
import { Link, NoReplyError } from '../system/link/link';
import { callChannel } from './call-channel';
import { type Call, HEARTBEAT_MS, HostEvent, linkRequests, SESSION_OPTIONS, widen } from './wire';

/** A little more than git is given. A host that has stalled is noticed by the heartbeat. */
const CALL_MS = 400_000;

/** One ssh stream to a host's core, for as long as it lasts. All that comes over it is checked. */
export class Connection {
  /** Gives why, if it was we who ended it. */
  readonly closed: Promise<string | undefined>;
  private readonly session: ClientHttp2Session;
  private readonly control: Link<typeof linkRequests>;
  private readonly bulk: Link<typeof linkRequests>;
  private reason: string | undefined;

  constructor(
    private readonly stream: Duplex,
    private readonly peer: string,
    onEvent: (event: HostEvent) => void,
  ) {
    // Before http2 hears of the end: it would shut the stream, then write its goodbye to it, and Node asserts.
    stream.once('end', () => this.close());
    this.session = connect('http://host', { ...SESSION_OPTIONS, createConnection: () => stream }, widen);
    this.session.on('error', () => this.close());
    const control = callChannel(this.open('/control'), LIMITS.hostEventBytes);
    const bulk = callChannel(this.open('/bulk'), LIMITS.hostReplyBytes);
    this.control = new Link(linkRequests, control, {
      peer,
      deadlineMs: CALL_MS,
      heartbeatMs: HEARTBEAT_MS,
      // Keys that were typed meanwhile must not arrive minutes later, so a silent stream is not waited for.
      onSilence: () => this.close('It stopped answering.'),
      onEvent: (message) => {
        const { data, error } = HostEvent.safeParse(message);
        if (data) onEvent(data);
        // A newer core may have events that we don't know.
        else if (error.issues[0]?.path[0] !== 'event')
          this.close(`It sent what Recto cannot read (${describeInvalid(error)}).`);
      },
    });
    this.bulk = new Link(linkRequests, bulk, { peer, deadlineMs: CALL_MS });
    this.closed = Promise.race([control.closed, bulk.closed]).then(() => {
      this.close();
      return this.reason;
    });
  }

  get isOpen(): boolean {
    return !this.session.destroyed && !this.session.closed;
  }

  readonly call: Call = async (name, input) => {
    try {
      const { lane }: { input: unknown; lane?: string } = linkRequests[name];
      return await (lane === 'bulk' ? this.bulk : this.control).call(name, input as never);
    } catch (error) {
      if (!(error instanceof z.ZodError)) throw error;
      throw new Error(`${this.peer} sent a reply that Recto cannot read (${describeInvalid(error)}).`);
    }
  };

  greet(): Promise<void> {
    return this.control.greet();
  }

  open(path: string, query: Record<string, string> = {}): ClientHttp2Stream {
    if (!this.isOpen) throw new NoReplyError(`${this.peer} is not reachable.`);
    const lane = this.session.request({ ':method': 'POST', ':path': `${path}?${new URLSearchParams(query)}` });
    return lane.on('error', () => {});
  }

  /** Resolves once the host has agreed, and throws its reason if it has not. */
  async openOnceAgreed(path: string, query: Record<string, string>): Promise<[ClientHttp2Stream, IncomingHttpHeaders]> {
    const lane = this.open(path, query);
    const [headers] = await Promise.race([once(lane, 'response'), once(lane, 'close')]).catch(() => []);
    if (headers?.[':status'] === 200) return [lane, headers];
    lane.destroy();
    if (!headers) throw new NoReplyError(`${this.peer} closed the connection before it replied.`);
    throw new Error(new URLSearchParams(String(headers.refusal)).get('text') ?? `${this.peer} refused.`);
  }

  close(reason?: string): void {
    this.reason ??= reason;
    this.session.destroy();
    this.stream.destroy();
  }
}
