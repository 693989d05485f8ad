import { basename } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { ComposerDraft } from '@shared/composer';
import { messageOf } from '@shared/errors';
import type { ConversationRef } from '@shared/page';
import { type Exit, isLive, type SessionState } from '@shared/session';
import { cleanTitle } from '@shared/titles';
import type { Agent, SessionContext, Watcher } from '../../agents/agent';
import type { Observation } from '../../agents/observation';
import { Exchange } from '../../exchange/exchange';
import type { PtyHostLink } from '../../pty-host/host-link';
import type { Screen, SpawnRequest, TerminalInfo } from '../../pty-host/protocol';
import { writeIfChanged } from '../../system/files/atomic-file';
import { exists } from '../../system/files/files';
import { logError } from '../../system/files/log';
import type { Home } from '../../system/home/home';
import { NoReplyError } from '../../system/link/link';
import { endProcessTree } from '../../system/processes/process-tree';
import { coalesce, TaskQueue } from '../../system/scheduling';
import { conversationOf, inConversation, withEarlierConversation, withObservation } from './conversation-trail';
import {
  type Attempt,
  attemptAt,
  type LaunchServices,
  type PreparedLaunch,
  prepareLaunch,
  sessionContext,
} from './launch';
import { canLaunch, exitOf, firstPhase, type LifeEvent, nextPhase, type Phase, stateOf, terminalOf } from './life';
import { checkMessageSize, withSentMessage } from './message-box';
import { Observer, readLastReports } from './observer';
import { cardOf } from './session-card';
import {
  type Folders,
  findFolders,
  launchOf,
  processTreeOf,
  type SessionRecord,
  terminalFor,
  terminalIdOf,
} from './session-record';
import { shellFolderOf } from './shell-folder';
import { leftOutAfter } from './shortfall';

/** A network disk may never answer. */
const LOCATE_MS = 2000;

export interface SessionServices extends LaunchServices {
  home: Home;
  host: PtyHostLink;
  agentOf(id: string): Agent;
  terminalOptions(): Pick<SpawnRequest, 'cols' | 'rows' | 'scrollback'>;
  /** Resolves once the records are on disk. */
  save(): Promise<void>;
  changed(session: Session): void;
  /** Resolves once a message may go. It never rejects. */
  beforeMessage(session: Session): Promise<void>;
}

/** The parts of a record that say nothing of the program or its conversation, which others may ask to have changed. */
type Notes = Pick<
  SessionRecord,
  | 'title'
  | 'planKey'
  | 'seen'
  | 'dismissed'
  | 'news'
  | 'since'
  | 'isPaused'
  | 'waits'
  | 'queued'
  | 'continueAt'
  | 'takenOverBy'
  | 'workedWithAt'
  | 'pickedAt'
  | 'turnRoot'
  | 'opinion'
  | 'sparesDetached'
  | 'moved'
>;

/** One tab. It alone changes its record, and its phase changes only as `life.ts` allows. */
export class Session {
  readonly exchange: Exchange;
  /** As they were last found. Where it matters that they are current, `locate` comes first. */
  folders: Folders;
  #record: SessionRecord;
  #ports: number[] = [];
  #phase: Phase;
  #agent: Agent;
  private observed: { terminalId: string; observer?: Observer } | undefined;
  /** The latest launch, until its program has started up. */
  private startingUp: (Attempt & Pick<PreparedLaunch, 'findVersion'>) | undefined;
  private answeredAt: number | undefined;
  /** Launching, stopping and taking up a terminal never overlap. */
  private readonly steps = new TaskQueue();

  constructor(
    record: SessionRecord,
    private readonly services: SessionServices,
  ) {
    this.#record = record;
    this.folders = { working: record.dir, checkout: record.workspace };
    this.#phase = firstPhase(record);
    this.#agent = services.agentOf(record.agent);
    this.exchange = new Exchange(services.home, record.id, record.dropFolder);
  }

  /** As it is now. A change makes a new one, so this is never changed. */
  get record(): SessionRecord {
    return this.#record;
  }

  get phase(): Phase {
    return this.#phase;
  }

  get agent(): Agent {
    return this.#agent;
  }

  get id(): string {
    return this.#record.id;
  }

  get terminal(): TerminalInfo | undefined {
    return terminalOf(this.#phase);
  }

  get exit(): Exit | undefined {
    return exitOf(this.#phase);
  }

  get watcher(): Watcher | undefined {
    return this.observed?.observer?.watcher;
  }

  get observation(): Observation {
    return this.observed?.observer?.observation ?? {};
  }

  get state(): SessionState {
    return stateOf(this.#phase, this.observation.state);
  }

  /** Why it cannot be reached, once that has lasted long enough to be worth saying. */
  get unreachable(): string | undefined {
    return this.#phase.name === 'unreachable' ? this.services.host.problem : undefined;
  }

  get title(): string {
    const { title, agentTitle, args, dir } = this.#record;
    return title || agentTitle || cleanTitle(this.#agent.isCommandLine ? args.join(' ') : basename(dir) || dir);
  }

  get conversation(): ConversationRef {
    return conversationOf(this.#record);
  }

  /** The present one, then those that it was in before. */
  get conversations(): ConversationRef[] {
    const { agent, earlierConversations } = this.#record;
    return [this.conversation, ...earlierConversations.map((id) => ({ agent, id }))];
  }

  get canQueueNotice(): boolean {
    return Boolean(isLive(this.state) && this.watcher?.queueNotice && this.#record.conversationId);
  }

  /** Changes on relaunch and /clear, which empty most agents' queues, so that a notice is then sent again. */
  get noticeQueue(): string {
    return this.watcher?.keepsNotices ? 'kept' : `${this.id}-${this.#record.visits}`;
  }

  /**
   * Launches the program, continuing the conversation unless `fresh`. Throws, and keeps, the reason why not.
   * `prepare` gives changes to the record, and nothing else can launch the session while it runs.
   */
  async start(fresh = false, prepare?: () => Promise<Partial<SessionRecord>>): Promise<void> {
    if (!canLaunch(this.#phase)) return;
    this.#agent = this.services.agentOf(this.#record.agent);
    this.step({ type: 'launch' });
    await this.whileLaunching(async () => {
      if (prepare) this.change(await prepare());
      await this.launch(fresh);
    });
    await this.settled();
  }

  fail(error: unknown): never {
    this.step({ type: 'launch-failed', problem: messageOf(error) });
    this.followHost();
    throw error;
  }

  /** Ends everything that the session started. It can be started again. */
  stop(): Promise<void> {
    return this.steps.run(async () => {
      await this.services.host.settled();
      await this.refresh();
      this.step({ type: 'stop' });
      // Without the host's word on which process is ours, some would be left running with no tab.
      if (this.#phase.name !== 'stopping')
        throw new Error(`"${this.title}" cannot be stopped now. ${this.unreachable ?? 'Try again.'}`);
      try {
        await endProcessTree(processTreeOf(this.#record, this.terminal?.exit ? undefined : this.terminal?.pid));
        // An agent may write its transcript only as it exits.
        await this.observed?.observer?.refresh();
        // If the host has stalled meanwhile, the empty terminal is swept up when it is back.
        await this.removeTerminal().catch(() => {});
        this.change({ terminalId: undefined, isPaused: undefined });
      } finally {
        this.step({ type: 'stopped' });
      }
    });
  }

  /** Brings the phase in line with what is known of the PTY host's terminals. */
  followHost(): void {
    if (!this.services.host.terminals) {
      this.step({ type: 'host-silent' });
      return;
    }
    const terminal = this.findTerminal();
    if (terminal?.exit && this.startingUp && this.mayTryAgain({ ...terminal, exit: terminal.exit })) return;
    const wasUnreachable = this.#phase.name === 'unreachable';
    this.step(terminal ? { type: 'terminal-seen', terminal } : { type: 'terminal-gone' });
    if (terminal && this.terminal === terminal) this.observe(terminal);
    else if (wasUnreachable) this.steps.run(() => this.catchUpOnReports()).catch(logError);
  }

  /** Resolves once no launch or stop is under way, and the agent's reports so far have been read. */
  settled(): Promise<void> {
    return this.steps.run(async () => {});
  }

  /** Reads the last reports of a launch that we did not see to its end: the conversation may have changed since. */
  async catchUpOnReports(): Promise<Observation> {
    const observation = await readLastReports(this.#agent, await this.context());
    this.change(withObservation(this.#record, observation));
    return observation;
  }

  async refresh(): Promise<void> {
    await Promise.all([this.observed?.observer?.refresh(), this.followWorkingFolder()]);
  }

  async locate(): Promise<Folders> {
    await Promise.race([this.findFolders(), delay(LOCATE_MS, undefined, { ref: false })]);
    return this.folders;
  }

  async screen(scrollback = false): Promise<Screen> {
    return this.services.host.screen(await this.reachTerminal(), scrollback);
  }

  /** Gives whether it wrote: with `ifSequence`, it does only if the screen is still that one. */
  async write(data: string, ifSequence?: number): Promise<boolean> {
    return this.services.host.write(await this.reachTerminal(), data, ifSequence);
  }

  beforeMessage(): Promise<void> {
    this.change({ workedWithAt: Date.now() });
    return this.services.beforeMessage(this);
  }

  async queueNotice(text: string): Promise<void> {
    await this.beforeMessage();
    await this.watcher?.queueNotice?.(this.conversation.id, text);
  }

  /** Wakes whatever in the session is waiting for an answer. */
  announceAnswer(): void {
    this.answeredAt = Date.now();
    void this.writeCard();
  }

  note(notes: Partial<Notes>): void {
    this.change(notes);
  }

  noteConversation(id: string): void {
    this.change(withEarlierConversation(this.#record, id));
  }

  /** The TCP ports that its processes listen on. */
  get ports(): number[] {
    return this.#ports;
  }

  notePorts(ports: number[]): void {
    this.#ports = ports;
    void this.observed?.observer?.refresh();
  }

  keepDraft(draft: ComposerDraft): void {
    checkMessageSize(draft.text);
    this.change({ draft });
  }

  noteSent(text: string): void {
    this.change({ sentMessages: withSentMessage(this.#record.sentMessages, text) });
  }

  /** For the next launch. */
  setCommand(command: Pick<SessionRecord, 'dir' | 'args' | 'env'>): void {
    this.change(command);
  }

  async removeTerminal(): Promise<void> {
    const id = this.#record.terminalId;
    this.stopObserving();
    if (id) await this.services.host.remove(id);
  }

  private change(change: Partial<SessionRecord>): void {
    const { dir, workingDir } = this.#record;
    this.#record = { ...this.#record, ...change };
    if (dir !== this.#record.dir || workingDir !== this.#record.workingDir) void this.findFolders();
    void this.writeCard();
    this.services.changed(this);
  }

  private step(event: LifeEvent): void {
    const [before, phase] = [this.#phase, nextPhase(this.#phase, event)];
    this.#phase = phase;
    if (!this.terminal) this.stopObserving();
    // A title or a report changes many times a second, and the observer says when that matters.
    if (phase.name === before.name && terminalOf(phase)?.id === terminalOf(before)?.id) return;
    this.change(phase.name === 'launching' || phase.name === 'failed' ? {} : { exit: exitOf(phase) });
  }

  private whileLaunching(launch: () => Promise<void>): Promise<void> {
    return this.steps.run(async () => {
      await launch().catch((error: unknown) => this.fail(error));
      this.step({ type: 'spawned' });
      this.followHost();
    });
  }

  /** Before the exit shows, so that nobody who waits for the session to start takes it for the end. */
  private mayTryAgain(terminal: TerminalInfo & { exit: Exit }): boolean {
    const attempt = this.startingUp;
    const isStillOurs = this.#phase.name === 'running' || this.#phase.name === 'unreachable';
    if (!attempt || !isStillOurs || !this.#agent.optionalFlags || terminal.exit.code === 0) return false;
    this.startingUp = undefined;
    this.step({ type: 'ended-at-start', terminal });
    const tryAgain = async (): Promise<void> => {
      const { lines } = await this.services.host.screen(terminal.id, true);
      const leftOut = leftOutAfter(this.#agent, attempt.leftOut, lines.join('\n'));
      if (leftOut) await this.launch(false, { again: attempt.again, leftOut });
    };
    // The tab shows the reason.
    this.whileLaunching(tryAgain).catch(() => {});
    return true;
  }

  private async launch(fresh: boolean, retry?: Attempt): Promise<void> {
    const { host, save, terminalOptions } = this.services;
    this.startingUp = undefined;
    const agent = this.#agent;
    await host.ready();
    // The host has only now answered, and has the program already.
    const found = this.findTerminal();
    if (found && !found.exit) return;
    if (found) this.change({ terminalId: found.id, launches: launchOf(found.id).launch });
    // What outlived a dead host would still hold the conversation.
    if (this.#record.terminalId && !this.#record.exit) await endProcessTree(processTreeOf(this.#record));
    const { observation } = this;
    this.stopObserving();
    if (fresh) this.change(inConversation(this.#record, undefined));
    if (agent.isShell && this.#record.launches > 0 && !(await exists(this.#record.dir)))
      this.change({ dir: this.#record.workspace });
    const attempt = retry ?? attemptAt(this.#record, agent, observation);
    const prepared = await prepareLaunch(agent, this.#record, this.exchange, attempt, this.services);
    const { command, conversationId, homeVariables, leftOut, findVersion } = prepared;
    await this.removeTerminal();

    const launches = this.#record.launches + 1;
    const id = terminalIdOf(this.id, launches);
    this.change(inConversation(this.#record, agent.hasConversations ? conversationId : (conversationId ?? this.id)));
    this.change({
      terminalId: id,
      launches,
      visits: this.#record.visits + 1,
      exit: undefined,
      sparesDetached: agent.isShell,
      homeVariables,
      agentVersion: undefined,
      isPaused: undefined,
      leftOut,
    });
    this.startingUp = { again: attempt.again, leftOut, findVersion };
    // On disk first: after a crash, a running program with no record would be nobody's.
    await Promise.all([save(), this.writeCard(), writeIfChanged(this.exchange.record, JSON.stringify(this.#record))]);
    await host
      .spawn({ id, ...command, ...terminalOptions(), signalsFile: this.exchange.signals })
      .catch((error: unknown) => {
        // The program may have started, or may yet. The host will say.
        if (!(error instanceof NoReplyError)) throw error;
      });
  }

  private findTerminal(): TerminalInfo | undefined {
    return terminalFor(this.#record, this.services.host.terminals?.values() ?? []);
  }

  /** `stale` stands in until its replacement has had a look, or a session that is ready would seem to start again. */
  private observe(terminal: TerminalInfo, stale?: Observer): void {
    if (!stale && this.observed?.terminalId === terminal.id) {
      this.observed.observer?.update(terminal.signals);
      this.followWorkingFolder().catch(logError);
      return;
    }
    this.stopObserving();
    const observed: NonNullable<Session['observed']> = { terminalId: terminal.id, observer: stale };
    this.observed = observed;
    this.change({ terminalId: terminal.id, launches: launchOf(terminal.id).launch });
    const begin = async (): Promise<void> => {
      const context = {
        ...(await this.context()),
        pid: terminal.pid,
        conversationId: this.#record.conversationId,
        isServing: () => this.#ports.length > 0,
      };
      if (this.observed !== observed) return;
      const { signals } = this.terminal ?? terminal;
      const observer = new Observer(
        this.#agent,
        context,
        signals,
        () => this.screen(),
        () => this.absorb(),
      );
      if (stale) await observer.refresh();
      if (this.observed !== observed) return observer.dispose();
      observed.observer = observer;
      if (stale) {
        observer.update((this.terminal ?? terminal).signals);
        this.absorb();
      }
      await this.refresh();
    };
    this.steps.run(begin).catch(logError);
  }

  private absorb(): void {
    const { terminal, startingUp } = this;
    const observer = this.observed?.observer;
    const otherHome = observer?.otherHome;
    if (otherHome && terminal) {
      this.change({ homeVariables: { ...this.#record.homeVariables, ...otherHome } });
      this.observe(terminal, observer);
      return;
    }
    this.change(withObservation(this.#record, this.observation));
    if (this.state === 'working' && this.#record.takenOverBy) this.change({ takenOverBy: undefined });
    if (!startingUp || this.state === 'starting') return;
    this.startingUp = undefined;
    // Only now, because some agents take a second of the processor to say it.
    void startingUp.findVersion().then((agentVersion) => {
      if (agentVersion && this.terminal?.id === terminal?.id) this.change({ agentVersion });
    });
  }

  private stopObserving(): void {
    this.observed?.observer?.dispose();
    this.observed = undefined;
  }

  private async reachTerminal(): Promise<string> {
    if (this.#phase.name === 'unreachable') await this.services.host.ready();
    if (!this.terminal) throw new Error(`"${this.title}" has no screen: it is ${this.state}.`);
    return this.terminal.id;
  }

  private async followWorkingFolder(): Promise<void> {
    const dir = await shellFolderOf(this.#agent, this.#phase);
    if (dir && dir !== this.#record.dir && (await exists(dir))) this.change({ dir });
  }

  private async context(): Promise<SessionContext> {
    return sessionContext(this.#record, this.exchange, await this.services.loginEnvironment());
  }

  private readonly findFolders = coalesce(async () => {
    const [before, folders] = [this.folders, await findFolders(this.#record)];
    this.folders = folders;
    if (JSON.stringify(folders) !== JSON.stringify(before)) this.services.changed(this);
  });

  private readonly writeCard = coalesce(async () => {
    if (!this.#record.terminalId) return;
    const card = cardOf(this.#record, this.#agent, this.answeredAt);
    await writeIfChanged(this.exchange.card, JSON.stringify(card)).catch(logError);
  });
}
