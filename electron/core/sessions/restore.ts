import { messageOf } from '@shared/errors';
import { type Exit, isBusy } from '@shared/session';
import { Exchange } from '../../exchange/exchange';
import type { HostLink } from '../../host/host-link';
import { readJson } from '../../system/files/files';
import { logError } from '../../system/files/log';
import type { Home } from '../../system/home/home';
import { listProcesses } from '../../system/processes/process-list';
import type { Session } from './session';
import { SessionRecord } from './session-record';
import type { Sessions } from './sessions';

/** A shutdown signals programs while the app is still there to see them end. Their tabs must resume all the same. */
function wasKilled(exit: Exit | undefined): boolean {
  return exit !== undefined && exit.code > 128;
}

/** Brings tabs back: from a host that kept them running, or from their records after a reboot, a dead host or an update. */
export class Restorer {
  /** The titles of the sessions that replacing an outdated host would interrupt. */
  busy: string[] = [];
  private isUpdating = false;
  private isQuitting = false;

  constructor(
    private readonly home: Home,
    private readonly sessions: Sessions,
    private readonly host: HostLink,
    private readonly warn: (message: string) => void,
  ) {
    host.on('lost', () => this.onHostLost());
  }

  async restore(): Promise<void> {
    const { sessions } = this;
    sessions.load();
    const client = await this.host.client().catch((error: unknown) => {
      if (!this.host.outdated) this.warn(messageOf(error));
    });
    const terminals = client ? await client.call('list', undefined) : [];
    for (const { id } of terminals) await this.recoverTab(id);
    const attached = sessions.all.map(async (session) => {
      const terminal = terminals.find(({ id }) => id === session.record.terminalId);
      if (terminal) await session.attach(terminal);
      else if (session.record.terminalId) await session.readLastReports();
      if (!terminal && wasKilled(session.record.exit)) session.record.exit = undefined;
      await sessions.admit(session);
    });
    await Promise.all(attached);
    await this.findBusy();
    if (sessions.active) sessions.activate(sessions.active);
  }

  async findBusy(): Promise<void> {
    const running = this.host.outdated?.welcome.running ?? [];
    const processes = running.length ? await listProcesses().catch(() => []) : [];
    const busy: string[] = [];
    for (const session of this.sessions.all) {
      const pid = running.find(({ id }) => id === session.record.terminalId)?.pid;
      if (!pid) continue;
      const { state = 'idle' } = await session.readLastReports();
      const runsJob = session.agent.isShell && processes.some(({ parent }) => parent === pid);
      if (isBusy(state) || runsJob || session.agent.asksBeforeRestart) busy.push(session.title);
    }
    this.busy = busy;
    this.sessions.changed();
  }

  /** Replaces an outdated host, resumes what ran in it, and names what could not be. */
  async update(): Promise<void> {
    const running = this.host.outdated?.welcome.running ?? [];
    const affected = this.sessions.all.filter(({ record }) => running.some(({ id }) => id === record.terminalId));
    this.isUpdating = true;
    try {
      await this.host.replaceOutdated();
      for (const session of affected) await this.resume(session);
    } finally {
      this.isUpdating = false;
      this.sessions.changed();
    }
  }

  /** Leaves the host with nothing to hold if nothing is running, so that it exits. */
  async prepareToQuit(stopAgents: boolean): Promise<void> {
    this.isQuitting = true;
    if (stopAgents) await this.host.replaceOutdated();
    if (stopAgents) await Promise.all(this.sessions.all.map((session) => session.stop().catch(logError)));
    else if (this.sessions.live.length === 0)
      await Promise.all(this.sessions.all.map((session) => session.removeTerminal().catch(logError)));
  }

  /** Gives a tab back to a terminal that has none. */
  private async recoverTab(terminalId: string): Promise<void> {
    const sessionId = terminalId.slice(0, terminalId.lastIndexOf('-'));
    const { all, stored } = this.sessions;
    if (all.some(({ id }) => id === sessionId)) return;
    const record = await readJson(new Exchange(this.home, sessionId, '').record, SessionRecord);
    if (!record) return;
    this.sessions.append(record);
    stored.activeId ??= record.id;
  }

  private async resume(session: Session): Promise<void> {
    await session.readLastReports();
    if (session.agent.asksBeforeRestart)
      return this.warn(`"${session.title}" was stopped. Its tab offers to run it again.`);
    await this.sessions
      .start(session)
      .catch((error: unknown) => this.warn(`"${session.title}" could not be resumed. ${messageOf(error)}`));
  }

  private onHostLost(): void {
    const { sessions } = this;
    const hadLive = sessions.live.length > 0;
    for (const session of sessions.all) session.loseTerminal();
    if (this.isUpdating || this.isQuitting) return;
    if (hadLive) this.warn('The terminal host stopped. Each tab resumes when you show it.');
    if (sessions.active) sessions.activate(sessions.active);
  }
}
