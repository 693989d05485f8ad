import { EventEmitter } from 'node:events';
import type { AppState } from '@shared/app-state';
import { messageOf } from '@shared/errors';
import { isBusy } from '@shared/session';
import { Exchange } from '../../exchange/exchange';
import type { PtyHostLink } from '../../pty-host/host-link';
import type { TerminalInfo } from '../../pty-host/protocol';
import { readJson } from '../../system/files/files';
import { logError } from '../../system/files/log';
import { listProcesses } from '../../system/processes/process-list';
import { coalesce } from '../../system/scheduling';
import type { Session } from './session';
import { launchOf, SessionRecord } from './session-record';
import type { Sessions } from './sessions';
import type { Viewers } from './viewers';

/** Keeps the sessions in line with the PTY host: at the start, after a lost link, a dead host, a reboot or an update. */
export class Restorer extends EventEmitter<{ change: [] }> {
  /** The titles of the sessions that replacing an outdated host would interrupt. */
  private busy: string[] = [];
  /** Nothing resumes by itself unless this is `following`. */
  private mode: 'starting' | 'following' | 'updating' | 'quitting' = 'starting';

  constructor(
    private readonly sessions: Sessions,
    private readonly viewers: Viewers,
    private readonly host: PtyHostLink,
    private readonly warn: (message: string) => void,
  ) {
    super();
    viewers.on('arrived', (session) => this.mode === 'following' && sessions.wake(session));
    host.on('status', () => this.onHostStatus());
    host.on('terminal', ({ id }) => sessions.find(launchOf(id).sessionId)?.followHost());
  }

  get ptyHostUpdate(): AppState['ptyHostUpdate'] {
    const { outdated, stale } = this.host;
    if (!stale) return outdated && { sessions: outdated.running.length, busy: this.busy };
    const { live } = this.sessions;
    return { sessions: live.length, busy: live.filter(({ state }) => isBusy(state)).map(({ title }) => title), stale };
  }

  async restore(): Promise<void> {
    const stored = this.sessions.all;
    await this.host.ready().catch((error: unknown) => {
      // The window says these in its own way.
      if (!this.host.outdated && !this.host.problem) this.warn(messageOf(error));
    });
    this.followHost();
    await Promise.all(stored.map((session) => session.settled().then(() => this.sessions.admit(session))));
    if (this.mode === 'starting') this.mode = 'following';
    await this.tidy();
  }

  /** Replaces an outdated or stale host, resumes what ran in it, and names what could not be. */
  async update(): Promise<void> {
    const running = this.host.outdated?.running ?? [];
    const reachable = this.host.stale ? this.sessions.live : [];
    const others = this.sessions.all.filter(({ record }) => running.some(({ id }) => id === record.terminalId));
    this.mode = 'updating';
    try {
      await Promise.all(reachable.map((session) => session.stop()));
      await this.host.replace();
      for (const session of [...reachable, ...others]) await this.resume(session);
    } finally {
      this.mode = 'following';
      this.emit('change');
    }
  }

  /** Leaves the host with nothing to hold if nothing is running, so that it exits. */
  async prepareToQuit(stopAgents: boolean): Promise<void> {
    const { sessions, host } = this;
    if (stopAgents && host.problem) throw new Error(`The agents cannot be stopped now. ${host.problem}`);
    this.mode = 'quitting';
    if (stopAgents && host.outdated) await host.replace();
    if (stopAgents) await Promise.all(sessions.all.map((session) => session.stop().catch(logError)));
    else if (sessions.live.length === 0 && !host.problem)
      await Promise.all(sessions.all.map((session) => session.removeTerminal().catch(logError)));
  }

  private onHostStatus(): void {
    const wereLive = this.sessions.live;
    this.followHost();
    this.emit('change');
    if (this.mode !== 'following' || !this.host.terminals) return;
    if (!this.host.outdated && wereLive.some(({ phase }) => phase.name === 'suspended'))
      this.warn('The PTY host stopped. Each tab resumes when you show it.');
    this.tidy().catch(logError);
  }

  private followHost(): void {
    for (const session of this.sessions.all) {
      try {
        session.followHost();
      } catch (error) {
        // The other sessions must still hear of it.
        logError(error);
      }
    }
  }

  private readonly tidy = coalesce(async () => {
    for (const terminal of [...(this.host.terminals?.values() ?? [])]) await this.placeTerminal(terminal);
    await this.findBusy();
    if (this.mode === 'following') for (const session of this.viewers.fronts) this.sessions.wake(session);
  });

  /** Gives a tab back to a terminal that has none, or removes one that a stop left behind. */
  private async placeTerminal({ id, exit }: TerminalInfo): Promise<void> {
    const { sessions, host } = this;
    const { sessionId } = launchOf(id);
    const record = await readJson(new Exchange(host.home, sessionId, '').record, SessionRecord);
    const owner = sessions.find(sessionId);
    if (!host.terminals?.has(id)) return;
    if (owner || !record || sessions.closed.some((closed) => closed.id === sessionId && exit)) {
      if (exit && owner?.record.terminalId !== id) await host.remove(id).catch(() => {});
      return;
    }
    const session = sessions.append(record);
    session.followHost();
    await session.settled();
    await sessions.admit(session);
  }

  private async findBusy(): Promise<void> {
    const running = this.host.outdated?.running ?? [];
    const processes = running.length ? await listProcesses().catch(() => []) : [];
    const busy: string[] = [];
    for (const session of this.sessions.all) {
      const pid = running.find(({ id }) => id === session.record.terminalId)?.pid;
      if (!pid) continue;
      const { state = 'idle' } = await session.catchUpOnReports();
      const runsJob = session.agent.isShell && processes.some(({ parent }) => parent === pid);
      if (isBusy(state) || runsJob || session.agent.asksBeforeRestart) busy.push(session.title);
    }
    this.busy = busy;
    this.emit('change');
  }

  private async resume(session: Session): Promise<void> {
    await session.catchUpOnReports();
    if (session.agent.asksBeforeRestart)
      return this.warn(`"${session.title}" was stopped. Its tab offers to run it again.`);
    await this.sessions
      .start(session)
      .catch((error: unknown) => this.warn(`"${session.title}" could not be resumed. ${messageOf(error)}`));
  }
}
