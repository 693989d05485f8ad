import { randomBytes } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { ConversationRef } from '@shared/page';
import { isLive, type SessionState } from '@shared/session';
import type { Settings } from '@shared/settings';
import type { Agent } from '../../agents/agent';
import { homeVariablesOf } from '../../agents/agent';
import type { AgentRegistry } from '../../agents/registry';
import { prepareExchange, removeExchange } from '../../exchange/request-reader';
import type { HostLink } from '../../host/host-link';
import { logError } from '../../system/files/log';
import type { StoredFile } from '../../system/files/stored-file';
import type { Home } from '../../system/home/home';
import type { Environment } from '../../system/processes/environment';
import { batch } from '../../system/scheduling';
import { Session, type SessionServices } from './session';
import type { SessionDetails } from './session-record';
import { SessionRecord, type SessionsFile } from './session-record';

const SAVE_DELAY_MS = 100;
const CLOSED_TABS_KEPT = 20;

interface Dependencies {
  home: Home;
  host: HostLink;
  file: StoredFile<SessionsFile>;
  agents: AgentRegistry;
  settings(): Settings;
  loginEnvironment(): Promise<Environment>;
  /** Takes a stopped session's last requests, before its folders go. */
  drain(session: Session): Promise<void>;
}

interface Events {
  added: [Session];
  removed: [Session];
  'session-change': [Session];
  change: [];
}

/** The tabs, in order. */
export class Sessions extends EventEmitter<Events> {
  all: Session[] = [];
  private readonly services: SessionServices;
  readonly saveSoon: () => void;

  constructor(private readonly dependencies: Dependencies) {
    super();
    this.setMaxListeners(0);
    const { home, host, file, settings, loginEnvironment } = dependencies;
    this.saveSoon = batch(file.save, SAVE_DELAY_MS);
    this.services = {
      ...{ home, host, loginEnvironment, save: file.save },
      terminalOptions: () => ({ ...file.value.terminalSize, scrollback: settings().scrollbackLines }),
      changed: (session) => {
        if (this.all.includes(session)) this.emit('session-change', session);
        this.changed();
      },
    };
    host.on('event', (event) => {
      if (event.event !== 'changed') return;
      this.all.find(({ record }) => record.terminalId === event.terminal.id)?.updateTerminal(event.terminal);
    });
  }

  get stored(): SessionsFile {
    return this.dependencies.file.value;
  }

  get active(): Session | undefined {
    return this.all.find(({ id }) => id === this.stored.activeId);
  }

  get live(): Session[] {
    return this.all.filter(({ state }) => isLive(state));
  }

  get(id: string): Session {
    const session = this.all.find((each) => each.id === id);
    if (!session) throw new Error(`There is no session "${id}". \`recto ls\` lists them.`);
    return session;
  }

  /** The tab that is in this conversation, a running one first. */
  showing({ agent, id }: ConversationRef): Session | undefined {
    return [...this.live, ...this.all].find(({ folder }) => folder.agent === agent && folder.id === id);
  }

  /** Makes the tabs of the stored records, none of them running. */
  load(): void {
    this.all = this.stored.sessions.map((record) => this.sessionOf(record));
  }

  append(record: SessionRecord): Session {
    const session = this.sessionOf(record);
    if (!this.stored.workspaces.includes(record.workspace)) this.stored.workspaces.push(record.workspace);
    this.setOrder([...this.all, session]);
    return session;
  }

  /** Announces a loaded tab, once it is known what became of it. */
  async admit(session: Session): Promise<void> {
    await prepareExchange(session.exchange).catch(logError);
    this.emit('added', session);
  }

  /** Opens a tab and shows it. If the arguments name a conversation that already has a tab, that one is shown. */
  async create(
    agent: Agent,
    place: SessionDetails & { workspace: string; dir: string },
    args: string[],
  ): Promise<Session> {
    const named = agent.conversationNamedBy?.(args);
    const existing = named && this.showing({ agent: agent.id, id: named });
    if (existing) {
      if (!isLive(existing.state)) await this.start(existing);
      this.activate(existing);
      return existing;
    }
    const login = await this.dependencies.loginEnvironment();
    return this.open({ agent: agent.id, args, homeVariables: homeVariablesOf(agent, login), ...place });
  }

  /** Opens a conversation that a tab has left in a new tab, set up as that one is. */
  resumeBeside({ record }: Session, conversationId: string): Promise<Session> {
    const { agent, workspace, dir, args, homeVariables, env } = record;
    return this.open({
      agent,
      workspace,
      dir,
      args,
      homeVariables,
      env,
      conversationId,
      hasMessages: true,
      launches: 1,
    });
  }

  private async open(fields: Partial<SessionRecord>): Promise<Session> {
    const id = randomBytes(4).toString('hex');
    const dropFolder = join(tmpdir(), this.dependencies.home.tag, id);
    this.checkRoom();
    const wereOpen = [...this.stored.workspaces];
    const session = this.append(SessionRecord.parse({ id, ...fields, dropFolder }));
    try {
      await session.start();
    } catch (error) {
      this.stored.workspaces = this.stored.workspaces.filter(
        (dir) => wereOpen.includes(dir) || dir !== fields.workspace,
      );
      this.setOrder(this.all.filter((each) => each !== session));
      await removeExchange(session.exchange).catch(logError);
      throw error;
    }
    this.emit('added', session);
    this.activate(session);
    return session;
  }

  async start(session: Session, fresh = false): Promise<void> {
    if (isLive(session.state)) return;
    const other = fresh ? undefined : this.showing(session.folder);
    if (other && isLive(other.state)) return this.activate(other);
    session.agent = this.dependencies.agents.forStoredSession(session.record.agent);
    try {
      this.checkRoom();
    } catch (error) {
      session.fail(error);
    }
    await session.start(fresh);
  }

  /** Shows a tab, and resumes it if it was restored and has not run since. */
  activate(session: Session): void {
    Object.assign(this.stored, { activeId: session.id, activeWorkspace: session.record.workspace });
    if (session.state === 'suspended' && !session.agent.asksBeforeRestart && !this.dependencies.host.outdated) {
      // The tab shows the reason.
      this.start(session).catch(() => {});
    }
    this.changed();
  }

  async close(session: Session): Promise<void> {
    if (!this.all.includes(session)) return;
    const neighbours = this.all.filter(({ record }) => record.workspace === session.record.workspace);
    const at = neighbours.indexOf(session);
    const next = neighbours[at + 1] ?? neighbours[at - 1];
    if (this.active === session) {
      if (next) this.activate(next);
      else this.stored.activeId = undefined;
    }
    // The record stays until its processes are gone, so that a crash in between leaves no orphan.
    await session.stop();
    await this.dependencies.drain(session);
    if (!this.all.includes(session)) return;
    this.stored.closed = [...this.stored.closed, session.record].slice(-CLOSED_TABS_KEPT);
    this.setOrder(this.all.filter((each) => each !== session));
    this.emit('removed', session);
    await Promise.all([this.dependencies.file.save(), removeExchange(session.exchange).catch(logError)]);
  }

  async reopen(): Promise<void> {
    const record = this.stored.closed.pop();
    if (!record) return;
    const session = this.append({ ...record, exit: undefined });
    await this.admit(session);
    this.activate(session);
  }

  move(session: Session, before: Session | undefined): void {
    if (session === before) return;
    const others = this.all.filter((each) => each !== session);
    this.setOrder(others.toSpliced(before ? others.indexOf(before) : others.length, 0, session));
  }

  /** Resolves when `isDone` holds, or the time is up. Gives which. */
  async until(isDone: () => boolean, timeoutMs?: number): Promise<boolean> {
    const signal = timeoutMs === undefined ? undefined : AbortSignal.timeout(Math.ceil(timeoutMs));
    while (!isDone() && !signal?.aborted) await once(this, 'change', { signal }).catch(() => {});
    return isDone();
  }

  async waitForState(session: Session, states: SessionState[], timeoutMs?: number): Promise<SessionState> {
    let reached: SessionState | undefined;
    const look = (): boolean => {
      if (states.includes(session.state)) reached ??= session.state;
      return Boolean(reached) || session.state === 'exited' || !this.all.includes(session);
    };
    // Called for each change as it happens, so that a state that lasts a moment is not missed.
    this.on('change', look);
    await this.until(look, timeoutMs).finally(() => this.off('change', look));
    if (reached) return reached;
    if (!this.all.includes(session)) throw new Error(`The session ${session.id} was closed.`);
    throw new Error(
      `${session.state === 'exited' ? 'It' : 'Timed out: it'} is ${session.state}, not ${states.join(' or ')}.`,
    );
  }

  changed(): void {
    this.saveSoon();
    this.emit('change');
  }

  private sessionOf(record: SessionRecord): Session {
    return new Session(record, this.dependencies.agents.forStoredSession(record.agent), this.services);
  }

  private setOrder(sessions: Session[]): void {
    this.all = sessions;
    this.stored.sessions = sessions.map(({ record }) => record);
    this.changed();
  }

  private checkRoom(): void {
    const limit = this.dependencies.settings().liveSessions;
    if (this.live.length >= limit) {
      throw new Error(`The limit of ${limit} live sessions is reached. Close one, or raise the limit in the settings.`);
    }
  }
}
