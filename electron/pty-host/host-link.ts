import { EventEmitter, once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import type { PtyHostStaleness } from '@shared/app-state';
import { messageOf } from '@shared/errors';
import type { TerminalColors } from '@shared/terminal-colors';
import type { z } from 'zod';
import { writeJson } from '../system/files/atomic-file';
import { parseJson } from '../system/files/files';
import { logError } from '../system/files/log';
import type { Home } from '../system/home/home';
import { Link, NoReplyError } from '../system/link/link';
import { keepTrying } from '../system/link/reconnect';
import { identityOf, isStillRunning, ProcessIdentity } from '../system/processes/identity';
import { connectToPtyHost, isUsable, type PtyHostConnection, startPtyHost, stopPtyHost } from './host-client';
import { PtyHostOrigin, presentOrigin, stalenessOf } from './host-origin';
import {
  PtyHostEvent,
  ptyHostCalls,
  type Screen,
  type SpawnRequest,
  type TerminalInfo,
  type Welcome,
} from './protocol';

const HEARTBEAT_MS = 2000;
const CALL_MS = 10_000;
const OUTDATED =
  'Sessions are running under another version of Recto. Choose "Restart sessions to update" in the window first.';

const NotedPtyHost = ProcessIdentity.extend({ origin: PtyHostOrigin.optional() });

type PtyHostCalls = Link<typeof ptyHostCalls>;

type Status =
  /** No PTY host is running, for certain. */
  | { name: 'absent' | 'starting' }
  | { name: 'failed'; problem: string }
  /** Nothing is known yet. It becomes `unreachable` if that lasts. */
  | { name: 'connecting' }
  | { name: 'unreachable'; problem: string }
  | { name: 'connected'; link: PtyHostCalls; connection: PtyHostConnection }
  /** A running PTY host that this core cannot use. It carries on until the user agrees to replace it. */
  | { name: 'outdated'; connection: PtyHostConnection };

interface Events {
  /** `terminals` or `problem` has changed as a whole. */
  status: [];
  terminal: [TerminalInfo];
  copy: [terminalId: string, text: string];
}

/** The core's lasting link to the PTY host. It starts one when needed, and never takes a slow one for dead. */
export class PtyHostLink extends EventEmitter<Events> {
  private status: Status = { name: 'connecting' };
  private known = new Map<string, TerminalInfo>();
  /** The last PTY host that any core of this data folder met. */
  private identity: z.infer<typeof NotedPtyHost> | undefined;
  private staleness: PtyHostStaleness | undefined;
  private colors: TerminalColors | undefined;
  private patience: NodeJS.Timeout | undefined;

  constructor(
    readonly home: Home,
    private readonly heartbeatMs: number = HEARTBEAT_MS,
    private readonly origin: Promise<PtyHostOrigin | undefined> = presentOrigin(),
  ) {
    super();
    this.setMaxListeners(0);
    // Without a wait, so that a new PTY host can start before Chromium takes this thread for its own start-up.
    if (existsSync(this.identityPath)) this.identity = parseJson(readFileSync(this.identityPath, 'utf8'), NotedPtyHost);
    if (process.platform === 'win32' || existsSync(home.socket('host')) || this.isProcessAlive) void this.reconnect();
    else this.status = { name: 'absent' };
  }

  /** The terminals that there are; undefined while that cannot be known. One that is not listed is gone for certain. */
  get terminals(): ReadonlyMap<string, TerminalInfo> | undefined {
    return this.status.name === 'connecting' || this.status.name === 'unreachable' ? undefined : this.known;
  }

  get problem(): string | undefined {
    return this.status.name === 'unreachable' ? this.status.problem : undefined;
  }

  get outdated(): Welcome | undefined {
    return this.status.name === 'outdated' ? this.status.connection.welcome : undefined;
  }

  /** Why a PTY host that works should be replaced all the same. */
  get stale(): PtyHostStaleness | undefined {
    return this.status.name === 'connected' ? this.staleness : undefined;
  }

  /** Resolves once it is known whether there is a PTY host, or it has taken too long to say. */
  async settled(): Promise<void> {
    while (this.status.name === 'connecting') await once(this, 'status');
  }

  /** Starts a PTY host if there is none. Throws the reason if there is no PTY host that can be used. */
  async ready(): Promise<PtyHostCalls> {
    if (this.status.name === 'connecting') await this.settled();
    if (this.status.name === 'absent' || this.status.name === 'failed') void this.start();
    while (this.status.name === 'starting' || this.status.name === 'connecting') await once(this, 'status');
    const { status } = this;
    if (status.name === 'connected') return status.link;
    if ('problem' in status) throw new Error(status.problem);
    throw new Error(status.name === 'outdated' ? OUTDATED : 'The PTY host has stopped.');
  }

  async spawn(request: SpawnRequest): Promise<void> {
    const terminal = await (await this.ready()).call('spawn', request);
    // An event that came with the reply is newer than it.
    if (!this.known.has(terminal.id)) this.known.set(terminal.id, terminal);
  }

  async remove(id: string): Promise<void> {
    if (!this.known.has(id)) return;
    await (await this.ready()).call('remove', { id });
    this.known.delete(id);
  }

  async screen(id: string, scrollback: boolean): Promise<Screen> {
    return (await this.ready()).call('screen', { id, scrollback });
  }

  async write(id: string, data: string, ifSequence?: number): Promise<boolean> {
    return (await this.ready()).call('write', { id, data, ifSequence });
  }

  /** The colours that the PTY host reports to programs that ask. */
  setColors(colors: TerminalColors): void {
    this.colors = colors;
    // If this fails, they are sent again when the link is back.
    if (this.status.name === 'connected') this.status.link.call('setColors', colors).catch(() => {});
  }

  /** Ends a PTY host that is outdated or stale, and what runs in it. */
  async replace(): Promise<void> {
    const { status } = this;
    if (!('connection' in status) || !(this.outdated || this.stale)) return;
    await stopPtyHost(status.connection);
    while (this.status === status || !this.terminals) await once(this, 'status');
  }

  private get peer(): string {
    return this.isProcessAlive ? `The PTY host (process ${this.identity?.pid})` : 'The PTY host';
  }

  private get isProcessAlive(): boolean {
    return this.identity !== undefined && isStillRunning(this.identity);
  }

  private get identityPath(): string {
    return this.home.path('host.json');
  }

  private enter(status: Status): void {
    clearTimeout(this.patience);
    this.status = status;
    if (status.name === 'connecting') this.patience = setTimeout(() => this.enterUnreachable(), 2 * this.heartbeatMs);
    this.emit('status');
  }

  private enterUnreachable(): void {
    this.enter({ name: 'unreachable', problem: `${this.peer} is not answering.` });
  }

  private async start(): Promise<void> {
    this.enter({ name: 'starting' });
    await startPtyHost(this.home).then(
      (connection) => this.use(connection, true),
      (error: unknown) => this.enter({ name: 'failed', problem: messageOf(error) }),
    );
  }

  /** The proof that a PTY host is gone: nobody listens on its socket, and its process has ended. */
  private async reconnect(): Promise<void> {
    this.enter({ name: 'connecting' });
    const found = await keepTrying(async () => {
      const connection = await connectToPtyHost(this.home, new AbortController().signal);
      // A pipe on Windows cannot be removed from under its process.
      return connection ?? (process.platform !== 'win32' && this.isProcessAlive ? undefined : 'gone');
    });
    if (typeof found === 'object') return this.use(found, false);
    this.known = new Map();
    this.enter({ name: 'absent' });
  }

  private async use(connection: PtyHostConnection, isNew: boolean): Promise<void> {
    const { socket, welcome } = connection;
    const present = await this.origin;
    const origin = isNew ? present : this.identity?.pid === welcome.pid ? this.identity.origin : undefined;
    this.identity = { ...identityOf(welcome.pid), origin };
    this.staleness = stalenessOf(origin, present);
    writeJson(this.identityPath, this.identity, { durable: false }).catch(logError);
    void socket.closed.then(() => this.reconnect());
    if (!isUsable(welcome) || (this.staleness && welcome.running.length === 0)) {
      this.known = new Map();
      if (welcome.running.length > 0) this.enter({ name: 'outdated', connection });
      else await stopPtyHost(connection).catch(logError);
      return;
    }
    const link: PtyHostCalls = new Link(ptyHostCalls, socket, {
      peer: this.peer,
      deadlineMs: CALL_MS,
      heartbeatMs: this.heartbeatMs,
      onEvent: (event) => this.onEvent(event),
      onSilence: (isSilent) => (isSilent ? this.enterUnreachable() : void this.catchUp(link, connection)),
    });
    await this.catchUp(link, connection);
  }

  /** The PTY host replies in order, so its list includes whatever came of calls that we gave up on. */
  private async catchUp(link: PtyHostCalls, connection: PtyHostConnection): Promise<void> {
    const earlier = new Map(this.known);
    try {
      const listed = await link.call('list', undefined);
      // An event that came with the reply is newer than it.
      const newer = [...this.known].filter(([id, terminal]) => earlier.get(id) !== terminal);
      this.known = new Map([...listed.map((terminal) => [terminal.id, terminal] as const), ...newer]);
    } catch (error) {
      // We are called again when it replies, or on a new connection.
      if (!(error instanceof NoReplyError)) logError(error);
      return;
    }
    this.enter({ name: 'connected', link, connection });
    if (this.colors) this.setColors(this.colors);
  }

  private onEvent(message: unknown): void {
    // A newer PTY host may have events that we don't know.
    const event = PtyHostEvent.safeParse(message).data;
    if (event?.event === 'copy') this.emit('copy', event.id, event.text);
    if (event?.event !== 'changed') return;
    this.known.set(event.terminal.id, event.terminal);
    if (this.status.name === 'connected') this.emit('terminal', event.terminal);
  }
}
