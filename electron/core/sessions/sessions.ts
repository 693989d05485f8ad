import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Side } from '@shared/app-state';
import { Refusal } from '@shared/errors';
import type { ConversationRef } from '@shared/page';
import { isLive } from '@shared/session';
import type { Audience, Invitation } from '@shared/viewers';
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
  extends Pick<
    SessionServices,
    'home' | 'host' | 'agentOf' | 'loginEnvironment' | 'shellIn' | 'beforeMessage' | 'settings' | 'startToolServer'
  > {
  file: StoredFile<SessionsFile>;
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
  /** Some viewers are asked to go to a tab or a workspace. */
  show: [Invitation];
}

/** The sessions, in the order of their tabs. It is the only writer of `sessions.json`. */
export class Sessions extends EventEmitter<Events> {
  readonly layout: Layout;
  private sessions: readonly Session[];
  private closedRecords: readonly SessionRecord[];
  private readonly closings = new Map<Session, Promise<void>>();
  /** A tab that was closed first may be the last to stop, so each is numbered when it is told to close. */
  private readonly closingNumbers = new WeakMap<SessionRecord, number>();
  private closingCount = 0;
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
      settings,
      startToolServer: dependencies.startToolServer,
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

  get live(): Session[] {
    return this.all.filter(({ state }) => isLive(state));
  }

  find(id: string | undefined): Session | undefined {
    return this.all.find((each) => each.id === id);
  }

  get(id: string): Session {
    const session = this.find(id);
    if (!session) throw new Refusal(`There is no session "${id}". \`recto ls\` lists them.`);
    return session;
  }

  inWorkspace(workspace: string | undefined): Session[] {
    return this.all.filter(({ record }) => record.workspace === workspace);
  }

  inCheckout(checkout: string): Session[] {
    return this.all.filter((session) => session.folders.checkout === checkout && !this.isClosing(session));
  }

  /** The session, and those in a split with it. */
  shownWith({ id }: Session): Session[] {
    return this.layout.shownWith(id).flatMap((each) => this.find(each) ?? []);
  }

  isClosing(session: Session): boolean {
    return this.closings.has(session);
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
    await Promise.all([prepareExchange(session.exchange).catch(logError), session.locate()]);
    if (this.all.includes(session)) this.emit('added', session);
  }

  /** Opens a tab. If the arguments name a conversation that already has one, it gives that. */
  async create(
    agent: Agent,
    { shownTo, hasPrompt, ...fields }: SessionDetails & { workspace: string; dir: string },
    args: string[],
  ): Promise<Session> {
    const named = agent.conversationNamedBy?.(args);
    const existing = named && this.showing({ agent: agent.id, id: named });
    if (existing) return this.resume(existing, shownTo);
    const text = agent.draftIn?.(args);
    const draft = text === undefined ? undefined : { text, images: [] };
    return this.open({ agent: agent.id, args, draft, ...fields }, { shownTo, hasPrompt: hasPrompt && !draft });
  }

  /** Shows a conversation that `session` is or was in: in its own tab if it has one, or else in one set up as `session` is. */
  resumeConversation(session: Session, conversation: ConversationRef, shownTo: Audience): Promise<Session> {
    const own = this.showing(conversation);
    if (own) return this.resume(own, shownTo);
    const { agent, workspace, dir, args, homeVariables, account, env } = session.record;
    const conversationId = conversation.id;
    return this.open(
      {
        agent,
        workspace,
        dir,
        args,
        homeVariables,
        account,
        env,
        conversationId,
        hasMessages: true,
        launches: 1,
      },
      { shownTo },
    );
  }

  async start(session: Session, fresh = false): Promise<void> {
    if (isLive(session.state) || this.closings.has(session)) return;
    const other = fresh ? undefined : this.showing(session.conversation);
    if (other && isLive(other.state)) return this.show(other, { inPlaceOf: session.id });
    const full = this.lackOfRoom();
    if (full) session.fail(full);
    await session.start(fresh);
  }

  /** Resumes each session that shows with this one and was restored or put to sleep. */
  wake(session: Session): void {
    for (const each of this.dependencies.host.outdated ? [] : this.shownWith(session)) {
      // The tab shows the reason.
      if (each.phase.name === 'suspended' && !each.agent.asksBeforeRestart) this.start(each).catch(() => {});
    }
  }

  /** Asks an audience to go to a tab, or to a workspace. */
  show(what: Session | string, audience: Audience = {}): void {
    const front = typeof what === 'string' ? { workspace: what } : { workspace: what.record.workspace, id: what.id };
    this.layout.add(front.workspace);
    if (audience.viewer ?? audience.inPlaceOf) this.emit('show', { ...front, ...audience });
  }

  async closeWorkspace(workspace: string): Promise<void> {
    this.layout.remove(workspace);
    await Promise.all(this.inWorkspace(workspace).map((session) => this.close(session)));
  }

  close(session: Session, { canReopen = true } = {}): Promise<void> {
    if (!this.all.includes(session)) return Promise.resolve();
    const closing =
      this.closings.get(session) ??
      this.stopAndRemove(session, canReopen).finally(() => {
        this.closings.delete(session);
        this.emit('change');
      });
    this.closings.set(session, closing);
    this.emit('change');
    return closing;
  }

  async reopen(shownTo: Audience): Promise<void> {
    // The tab that the user has just closed may still be stopping.
    await Promise.all(this.closings.values());
    const record = this.closedRecords.at(-1);
    if (record) await this.revive(record, shownTo);
  }

  /** Gives a closed session its tab back. */
  async revive(record: SessionRecord, shownTo: Audience): Promise<Session> {
    const session = this.append({ ...record, exit: undefined, terminalId: undefined });
    await this.admit(session);
    this.wake(session);
    this.show(session, shownTo);
    return session;
  }

  move(session: Session, before: Session | undefined): void {
    if (session === before) return;
    const others = this.all.filter((each) => each !== session);
    this.setOrder(others.toSpliced(before ? others.indexOf(before) : others.length, 0, session));
  }

  split(session: Session, beside: Session, side: Side, shownTo: Audience): void {
    this.layout.split(session.id, beside.id, side);
    this.wake(session);
    this.show(session, shownTo);
  }

  /** The rest of its split stays on show. */
  unsplit(session: Session): void {
    const beside = this.shownWith(session).find((each) => each !== session);
    if (beside) this.show(beside, { inPlaceOf: session.id });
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

  private async resume(session: Session, shownTo?: Audience): Promise<Session> {
    await this.start(session);
    this.show(session, shownTo);
    return session;
  }

  private async open(fields: Partial<SessionRecord>, { shownTo, hasPrompt }: SessionDetails): Promise<Session> {
    const full = this.lackOfRoom();
    if (full) throw full;
    const id = randomBytes(4).toString('hex');
    const dropFolder = join(tmpdir(), this.dependencies.home.tag, id);
    const record = SessionRecord.parse({ id, ...fields, dropFolder });
    const wasOpen = this.layout.workspaces.includes(record.workspace);
    const session = this.append(record);
    try {
      await Promise.all([session.start(), session.locate(), hasPrompt && session.beforeMessage()]);
    } catch (error) {
      this.setOrder(this.all.filter((each) => each !== session));
      if (!wasOpen && this.inWorkspace(record.workspace).length === 0) this.layout.remove(record.workspace);
      await removeExchange(session.exchange).catch(logError);
      throw error;
    }
    // The tab may have been closed while it started.
    if (this.all.includes(session)) {
      this.emit('added', session);
      if (!this.isClosing(session)) this.show(session, shownTo);
    }
    return session;
  }

  private async stopAndRemove(session: Session, canReopen: boolean): Promise<void> {
    const closingNumber = ++this.closingCount;
    try {
      // The record stays until its processes are gone, so that a crash in between leaves no orphan.
      await session.stop();
      await this.dependencies.takeLastRequests(session);
    } catch (error) {
      // The tab could not be closed, so its workspace must stay within reach.
      this.layout.add(session.record.workspace);
      throw error;
    }
    if (canReopen) this.keepClosed(session.record, closingNumber);
    this.layout.unsplit(session.id);
    this.setOrder(this.all.filter((each) => each !== session));
    this.emit('removed', session);
    await Promise.all([this.saveOrWarn(), removeExchange(session.exchange).catch(logError)]);
  }

  private keepClosed(record: SessionRecord, closingNumber: number): void {
    this.closingNumbers.set(record, closingNumber);
    const numberOf = (each: SessionRecord): number => this.closingNumbers.get(each) ?? 0;
    this.closedRecords = [...this.closedRecords, record]
      .sort((a, b) => numberOf(a) - numberOf(b))
      .slice(-CLOSED_TABS_KEPT);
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
