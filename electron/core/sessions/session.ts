import { basename } from 'node:path';
import { messageOf } from '@shared/errors';
import type { ConversationRef } from '@shared/page';
import { isLive, type SessionState } from '@shared/session';
import { cleanTitle } from '@shared/titles';
import type { Agent, Observation, SessionContext } from '../../agents/agent';
import { Exchange, type SessionCard } from '../../exchange/exchange';
import type { HostLink } from '../../host/host-link';
import { type Screen, Signals, type SpawnRequest, type TerminalInfo } from '../../host/protocol';
import { writeIfChanged } from '../../system/files/atomic-file';
import { exists, readJson } from '../../system/files/files';
import { logError } from '../../system/files/log';
import type { Home } from '../../system/home/home';
import type { Environment } from '../../system/processes/environment';
import { workingFolderOf } from '../../system/processes/process-list';
import { endProcessTree } from '../../system/processes/process-tree';
import { coalesce, TaskQueue } from '../../system/scheduling';
import { pendingFolderId } from '../pages/page-folder';
import { enterConversation, recordObservation } from './conversation-trail';
import { prepareLaunch, sessionContext } from './launch';
import { Observer } from './observer';
import { processTreeOf, type SessionRecord } from './session-record';

export interface SessionServices {
  home: Home;
  host: HostLink;
  loginEnvironment(): Promise<Environment>;
  terminalOptions(): Pick<SpawnRequest, 'cols' | 'rows' | 'scrollback'>;
  /** Resolves once the records are on disk. */
  save(): Promise<void>;
  changed(session: Session): void;
}

/** One tab: its record, and the program that runs in it now, if any. */
export class Session {
  readonly exchange: Exchange;
  terminal: TerminalInfo | undefined;
  observer: Observer | undefined;
  /** Why it could not be started. */
  problem: string | undefined;
  /** The TCP ports that its processes listen on. */
  ports: number[] = [];
  private isLaunching = false;
  private answeredAt: number | undefined;
  private readonly lifecycle = new TaskQueue();

  constructor(
    readonly record: SessionRecord,
    public agent: Agent,
    private readonly services: SessionServices,
  ) {
    this.exchange = new Exchange(services.home, record.id, record.dropFolder);
  }

  get id(): string {
    return this.record.id;
  }

  get observation(): Observation {
    return this.observer?.observation ?? {};
  }

  get state(): SessionState {
    if (this.isLaunching) return 'starting';
    if (this.record.exit || this.problem) return 'exited';
    return this.terminal ? (this.observation.state ?? 'starting') : 'suspended';
  }

  get title(): string {
    const { title, agentTitle, args, dir } = this.record;
    if (title || agentTitle) return title || agentTitle || '';
    return this.agent.isCommandLine ? cleanTitle(args.join(' ')) : cleanTitle(basename(dir) || dir);
  }

  /** Where its pages go now. */
  get folder(): ConversationRef {
    const { agent, id, conversationId } = this.record;
    return { agent, id: conversationId ?? pendingFolderId(id) };
  }

  get folders(): ConversationRef[] {
    return [this.folder, ...this.record.earlierConversations.map((id) => ({ ...this.folder, id }))];
  }

  get canQueueNotice(): boolean {
    return Boolean(isLive(this.state) && this.observer?.watcher.queueNotice && this.record.conversationId);
  }

  /** Names the agent's queue as it is now: a notice in an earlier one is gone. */
  get noticeQueue(): string {
    return this.observer?.watcher.keepsNotices ? 'kept' : `${this.id}-${this.record.visits}`;
  }

  /** Launches the program, continuing the tab's conversation unless `fresh`. Throws, and keeps, the reason why not. */
  start(fresh = false): Promise<void> {
    this.isLaunching = true;
    this.problem = undefined;
    this.changed();
    return this.lifecycle.run(async () => {
      try {
        if (!this.terminal || this.record.exit) await this.launch(fresh);
      } catch (error) {
        this.fail(error);
      } finally {
        this.isLaunching = false;
        this.changed();
      }
    });
  }

  fail(error: unknown): never {
    this.problem = messageOf(error);
    this.changed();
    throw error;
  }

  /** Takes up a terminal that the host kept running. */
  async attach(terminal: TerminalInfo): Promise<void> {
    this.terminal = terminal;
    this.record.exit = terminal.exit;
    const context = { ...(await this.context()), pid: terminal.pid };
    if (this.terminal?.id !== terminal.id) return;
    this.observer = new Observer(
      this.agent,
      context,
      this.terminal.signals,
      () => this.screen(),
      () => this.absorb(),
    );
    await this.refresh();
    this.changed();
  }

  /** Reads the last reports of a launch that we did not see to its end: the conversation may have changed since. */
  async readLastReports(): Promise<Observation> {
    const signals = (await readJson(this.exchange.signals, Signals)) ?? { title: '', output: 'quiet', turns: 0 };
    const watcher = this.agent.watch({ ...(await this.context()), changed: () => {} });
    await watcher.refresh(signals).catch(logError);
    watcher.dispose();
    const observation = watcher.observe(signals);
    this.absorb(observation);
    return observation;
  }

  updateTerminal(terminal: TerminalInfo): void {
    this.terminal = terminal;
    this.observer?.update(terminal.signals);
    if (!terminal.exit) return void this.followFolder();
    this.record.exit = terminal.exit;
    this.changed();
  }

  /** The host has gone, and the terminal with it. */
  loseTerminal(): void {
    this.observer?.dispose();
    this.observer = undefined;
    this.terminal = undefined;
    this.changed();
  }

  /** Ends everything that the session started. The tab can be started again. */
  stop(): Promise<void> {
    return this.lifecycle.run(async () => {
      await this.refresh();
      const { terminal } = this;
      // Before the signals, so that ending it is not taken for an exit of its own.
      this.record.terminalId = undefined;
      await this.endProcesses(terminal && !terminal.exit ? terminal.pid : undefined);
      // An agent may write its transcript only as it exits.
      await this.observer?.refresh();
      await this.removeTerminal();
    });
  }

  async refresh(): Promise<void> {
    await Promise.all([this.observer?.refresh(), this.followFolder()]);
  }

  async screen(scrollback = false): Promise<Screen> {
    if (!this.terminal) throw new Error(`"${this.title}" has no screen: it is ${this.state}.`);
    const { id } = this.terminal;
    return (await this.services.host.client()).call('screen', { id, scrollback });
  }

  /** Gives whether it wrote: with `ifSequence`, it does only if the screen is still that one. */
  async write(data: string, ifSequence?: number): Promise<boolean> {
    return (await this.services.host.client()).call('write', { id: this.terminal?.id ?? '', data, ifSequence });
  }

  async queueNotice(text: string): Promise<void> {
    await this.observer?.watcher.queueNotice?.(this.folder.id, text);
  }

  /** Wakes whatever in the session is waiting for an answer. */
  announceAnswer(): void {
    this.answeredAt = Date.now();
    void this.writeCard();
  }

  changed(): void {
    void this.writeCard();
    this.services.changed(this);
  }

  /** A shell's tab goes where its user goes. */
  private async followFolder(): Promise<void> {
    const { terminal, record } = this;
    const dir = this.agent.isShell && terminal && !terminal.exit && (await workingFolderOf(terminal.pid));
    if (!dir || dir === record.dir || terminal.signals.output === 'none' || !(await exists(dir))) return;
    record.dir = dir;
    this.changed();
  }

  private async context(): Promise<SessionContext> {
    return sessionContext(this.record, this.exchange, await this.services.loginEnvironment());
  }

  private async launch(fresh: boolean): Promise<void> {
    const { record, agent, services } = this;
    const host = await services.host.client();
    // What outlived a dead host would still hold the conversation.
    if (record.terminalId && !record.exit) await this.endProcesses(undefined);
    this.observer?.dispose();
    if (fresh) enterConversation(record, undefined);
    if (agent.isShell && record.launches > 0 && !(await exists(record.dir))) record.dir = record.workspace;
    const { conversationId, ...command } = await prepareLaunch(agent, record, await this.context());
    await this.removeTerminal();

    enterConversation(record, agent.hasConversations ? conversationId : this.id);
    const id = `${this.id}-${record.launches + 1}`;
    Object.assign(record, {
      terminalId: id,
      launches: record.launches + 1,
      visits: record.visits + 1,
      exit: undefined,
      sparesDetached: agent.isShell,
    });
    // On disk first: after a crash, a running program with no record would be nobody's.
    await Promise.all([
      services.save(),
      this.writeCard(),
      writeIfChanged(this.exchange.record, JSON.stringify(record)),
    ]);
    const terminal = await host.call('spawn', {
      id,
      ...command,
      ...services.terminalOptions(),
      signalsFile: this.exchange.signals,
    });
    await this.attach(this.terminal ?? terminal);
  }

  private endProcesses(pid: number | undefined): Promise<void> {
    return endProcessTree(processTreeOf(this.record, pid));
  }

  async removeTerminal(): Promise<void> {
    const id = this.terminal?.id;
    if (!id) return;
    this.loseTerminal();
    await (await this.services.host.client()).call('remove', { id });
  }

  private absorb(observation: Observation = this.observation): void {
    recordObservation(this.record, observation);
    this.changed();
  }

  private readonly writeCard = coalesce(async () => {
    const { agent, conversationId, status, terminalId } = this.record;
    if (!terminalId) return;
    const card: SessionCard = { agent, conversationId, folderId: this.folder.id, status, answeredAt: this.answeredAt };
    await writeIfChanged(this.exchange.card, JSON.stringify(card)).catch(logError);
  });
}
