import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Side } from '@shared/app-state';
import type { ConversationRef } from '@shared/page';
import { isLive } from '@shared/session';
import type { Settings } from '@shared/settings';
import type { Agent } from '../../agents/agent';
import { prepareExchange, removeExchange } from '../../exchange/exchange-folders';
import { logError } from '../../system/files/log';
import type { StoredFile } from '../../system/files/stored-file';
import { batch } from '../../system/scheduling';
import { Layout } from './layout';
import { Session, type SessionServices } from './session';
import { type SessionDetails, SessionRecord } from './session-record';
import { type SessionsFile, takeRecords } from './sessions-file';

const SAVE_DELAY_MS = 100;
const CLOSED_TABS_KEPT = 20;

interface Dependencies
  extends Pick<SessionServices, 'home' | 'host' | 'agentOf' | 'loginEnvironment' | 'shellIn' | 'beforeMessage'> {
  file: StoredFile<SessionsFile>;
  settings(): Pick<Settings, 'liveSessions' | 'scrollbackLines'>;
  warn(message: string): void;
  /** Takes a stopped session's last requests, before its exchange folders go. */
  takeLastRequests(session: Session): Promise<void>;
}

interface Events {
  /** Once it is known what became of a stored session, or a new one has started. */
  added: [Session];
  removed: [Session];
  'session-change': [Session];
  change: [];
}

/** The sessions, in the order of their tabs. It is the only writer of `sessions.json`. */
export class Sessions extends EventEmitter<Events> {
  readonly layout: Layout;
  private sessions: readonly Session[];
  private closedRecords: readonly SessionRecord[];
  private readonly closings = new Map<Session, Promise<void>>();
  private readonly services: SessionServices;
  private readonly saveSoon = batch(() => void this.saveOrWarn(), SAVE_DELAY_MS);

  constructor(private readonly dependencies: Dependencies) {
    super();
    this.setMaxListeners(0);
    const { home, host, agentOf, loginEnvironment, shellIn, beforeMessage, file, settings, warn } = dependencies;
    this.layout = new Layout(file.value, () => this.changed());
    this.services = {
      home,
      host,
      agentOf,
      loginEnvironment,
      shellIn,
      beforeMessage,
      save: () => this.saveOrWarn(),
      terminalOptions: () => ({ ...this.layout.terminalSize, scrollback: settings().scrollbackLines }),
      changed: (session) => {
        if (this.all.includes(session)) this.emit('session-change', session);
        this.changed();
      },
    };
    this.sessions = takeRecords(file.value, 'sessions', warn).map((record) => new Session(record, this.services));
    this.closedRecords = takeRecords(file.value, 'closed', warn);
  }

  get all(): readonly Session[] {
    return this.sessions;
  }

  /** The closed tabs that can be reopened, the latest last. */
  get closed(): readonly SessionRecord[] {
    return this.closedRecords;
  }

  get active(): Session | undefined {
    return this.find(this.layout.activeId);
  }

  get shown(): Session[] {
    return this.layout.shownIds.flatMap((id) => this.find(id) ?? []);
  }

  get live(): Session[] {
    return this.all.filter(({ state }) => isLive(state));
  }

  find(id: string | undefined): Session | undefined {
    return this.all.find((each) => each.id === id);
  }

  get(id: string): Session {
    const session = this.find(id);
    if (!session) throw new Error(`There is no session "${id}". \`recto ls\` lists them.`);
    return session;
  }

  inWorkspace(workspace: string | undefined): Session[] {
    return this.all.filter(({ record }) => record.workspace === workspace);
  }

  /** The session that is in this conversation, a running one first. */
  showing({ agent, id }: ConversationRef): Session | undefined {
    return [...this.live, ...this.all].find(
      ({ conversation }) => conversation.agent === agent && conversation.id === id,
    );
  }

  /** Adds a session that is not running yet, or whose terminal was found with no tab. */
  append(record: SessionRecord): Session {
    const session = new Session(record, this.services);
    this.closedRecords = this.closedRecords.filter(({ id }) => id !== record.id);
    this.layout.add(record.workspace);
    this.setOrder([...this.all, session]);
    return session;
  }

  async admit(session: Session): Promise<void> {
    await prepareExchange(session.exchange).catch(logError);
    if (this.all.includes(session)) this.emit('added', session);
  }

  /** Opens a tab and shows it. If the arguments name a conversation that already has a tab, that one is shown. */
  async create(
    agent: Agent,
    { isBehind, hasPrompt, ...place }: SessionDetails & { workspace: string; dir: string },
    args: string[],
  ): Promise<Session> {
    const named = agent.conversationNamedBy?.(args);
    const existing = named && this.showing({ agent: agent.id, id: named });
    if (existing) return this.resume(existing);
    return this.open({ agent: agent.id, args, ...place }, { isBehind, hasPrompt });
  }

  /** Shows a conversation that `session` is or was in: in its own tab if it has one, or else in one set up as `session` is. */
  resumeConversation(session: Session, conversation: ConversationRef): Promise<Session> {
    const own = this.showing(conversation);
    if (own) return this.resume(own);
    const { agent, workspace, dir, args, homeVariables, env } = session.record;
    const conversationId = conversation.id;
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

  async start(session: Session, fresh = false): Promise<void> {
    if (isLive(session.state) || this.closings.has(session)) return;
    const other = fresh ? undefined : this.showing(session.conversation);
    if (other && isLive(other.state)) return this.activate(other);
    const full = this.lackOfRoom();
    if (full) session.fail(full);
    await session.start(fresh);
  }

  /** Shows a tab with those in its split, and resumes each that was restored or put to sleep. */
  activate(session: Session): void {
    if (this.closings.has(session)) return;
    const movesWithinSplit = this.active !== session && this.shown.includes(session);
    this.layout.show(session.record.workspace, session.id);
    // One that the user has just ended stays so while they move about its split.
    const arrived = movesWithinSplit ? [] : this.shown;
    for (const each of this.dependencies.host.outdated ? [] : arrived) {
      // The tab shows the reason.
      if (each.phase.name === 'suspended' && !each.agent.asksBeforeRestart) this.start(each).catch(() => {});
    }
  }

  showWorkspace(workspace: string | undefined): void {
    const open = this.inWorkspace(workspace).filter((each) => !this.closings.has(each));
    const front = open.find(({ id }) => id === this.layout.lastShownIn(workspace ?? '')) ?? open[0];
    if (front) this.activate(front);
    else this.layout.show(workspace);
  }

  async closeWorkspace(workspace: string): Promise<void> {
    const { layout } = this;
    layout.remove(workspace);
    this.showWorkspace(layout.activeWorkspace === workspace ? layout.workspaces.at(-1) : layout.activeWorkspace);
    await Promise.all(this.inWorkspace(workspace).map((session) => this.close(session)));
  }

  close(session: Session, { canReopen = true } = {}): Promise<void> {
    if (!this.all.includes(session)) return Promise.resolve();
    const closing =
      this.closings.get(session) ?? this.stopAndRemove(session, canReopen).finally(() => this.closings.delete(session));
    this.closings.set(session, closing);
    return closing;
  }

  async reopen(): Promise<void> {
    const record = this.closedRecords.at(-1);
    if (!record) return;
    const session = this.append({ ...record, exit: undefined, terminalId: undefined });
    await this.admit(session);
    this.activate(session);
  }

  move(session: Session, before: Session | undefined): void {
    if (session === before) return;
    const others = this.all.filter((each) => each !== session);
    this.setOrder(others.toSpliced(before ? others.indexOf(before) : others.length, 0, session));
  }

  split(session: Session, beside: Session, side: Side): void {
    this.layout.split(session.id, beside.id, side);
    this.layout.show(session.record.workspace, session.id);
    this.activate(session);
  }

  /** The rest of its split stays on show. */
  unsplit(session: Session): void {
    const beside = this.active === session && this.shown.find((each) => each !== session);
    if (beside) this.activate(beside);
    this.layout.unsplit(session.id);
  }

  /** Rejects if the records could not be written. */
  save(): Promise<void> {
    const { file } = this.dependencies;
    file.value.sessions = this.all.map(({ record }) => record);
    file.value.closed = [...this.closedRecords];
    return file.save();
  }

  /** For a change that holds whether or not it is on disk yet. The user has been told of a failure. */
  saveOrWarn(): Promise<void> {
    return this.save().catch(() => {});
  }

  private async resume(session: Session): Promise<Session> {
    await this.start(session);
    this.activate(session);
    return session;
  }

  private async open(fields: Partial<SessionRecord>, { isBehind, hasPrompt }: SessionDetails = {}): Promise<Session> {
    const full = this.lackOfRoom();
    if (full) throw full;
    const id = randomBytes(4).toString('hex');
    const record = SessionRecord.parse({ id, ...fields, dropFolder: join(tmpdir(), this.dependencies.home.tag, id) });
    const wasOpen = this.layout.workspaces.includes(record.workspace);
    const session = this.append(record);
    try {
      await Promise.all([session.start(), hasPrompt && session.beforeMessage()]);
    } catch (error) {
      this.setOrder(this.all.filter((each) => each !== session));
      if (!wasOpen && this.inWorkspace(record.workspace).length === 0) this.layout.remove(record.workspace);
      await removeExchange(session.exchange).catch(logError);
      throw error;
    }
    // The tab may have been closed while it started.
    if (this.all.includes(session)) {
      this.emit('added', session);
      if (!isBehind) this.activate(session);
    }
    return session;
  }

  private async stopAndRemove(session: Session, canReopen: boolean): Promise<void> {
    const wasInFront = this.active === session;
    if (wasInFront && !session.unreachable) this.showNeighbourOf(session);
    try {
      // The record stays until its processes are gone, so that a crash in between leaves no orphan.
      await session.stop();
      await this.dependencies.takeLastRequests(session);
    } catch (error) {
      // The tab could not be closed, so its workspace must stay within reach.
      this.layout.add(session.record.workspace);
      if (wasInFront) this.layout.show(session.record.workspace, session.id);
      throw error;
    }
    if (this.active === session) this.showNeighbourOf(session);
    if (canReopen) this.closedRecords = [...this.closedRecords, session.record].slice(-CLOSED_TABS_KEPT);
    this.layout.unsplit(session.id);
    this.setOrder(this.all.filter((each) => each !== session));
    this.emit('removed', session);
    await Promise.all([this.saveOrWarn(), removeExchange(session.exchange).catch(logError)]);
  }

  private showNeighbourOf(session: Session): void {
    const { workspace } = session.record;
    const staying = this.inWorkspace(workspace).filter((each) => each === session || !this.closings.has(each));
    const at = staying.indexOf(session);
    const beside = this.shown.find((each) => each !== session && !this.closings.has(each));
    const neighbour = beside ?? staying[at + 1] ?? staying[at - 1];
    if (neighbour) this.activate(neighbour);
    else this.layout.show(workspace);
  }

  private setOrder(sessions: Session[]): void {
    this.sessions = sessions;
    this.changed();
  }

  private changed(): void {
    this.saveSoon();
    this.emit('change');
  }

  private lackOfRoom(): Error | undefined {
    const limit = this.dependencies.settings().liveSessions;
    if (this.live.length < limit) return undefined;
    return new Error(`The limit of ${limit} live sessions is reached. Close one, or raise the limit in the settings.`);
  }
}
