import { EventEmitter } from 'node:events';
import { freemem, totalmem } from 'node:os';
import type { MemoryWarning } from '@shared/session';
import { cleanTitle } from '@shared/titles';
import { logError } from '../../system/files/log';
import { MemoryMeter, type ProcessUse } from '../../system/processes/memory-use';
import { endProcessTree, signal } from '../../system/processes/process-tree';
import { coalesce } from '../../system/scheduling';
import type { Session } from './session';
import type { Sessions } from './sessions';

const MIB = 2 ** 20;
/** Under a cgroup's limit, that is all the machine that there is. */
const MACHINE_BYTES = Math.min(totalmem(), process.constrainedMemory() || totalmem());
/** Asking the system how much is free costs next to nothing, and a look at every process does not. */
const GLANCE_MS = 2000;
const FALL_BYTES = 64 * MIB;
const LOOK_MS = { atWork: 6000, atRest: 120_000, whenAsked: 1000 };
/** The window is told of a change of this share or more. */
const WORTH_SHOWING = 0.05;
/** After "Ignore", the warning returns at this many times the size. */
const IGNORED_UP_TO = 1.5;

interface Use {
  terminalId: string;
  processes: ProcessUse[];
  bytes: number;
  shownBytes: number;
  ignoredBytes: number;
}

function largestIn(processes: ProcessUse[]): ProcessUse | undefined {
  return processes.toSorted((a, b) => b.bytes - a.bytes)[0];
}

/** Follows each session's memory. It pauses or ends one only when asked to. */
export class MemoryWatcher extends EventEmitter<{ change: [] }> {
  private readonly meter = new MemoryMeter('RECTO_SESSION');
  private uses = new Map<Session, Use>();
  private lookedAt = Number.NEGATIVE_INFINITY;
  private mostFree = 0;

  constructor(
    private readonly sessions: Pick<Sessions, 'live' | 'save'>,
    private readonly warningMiB: () => number | undefined,
  ) {
    super();
    setInterval(() => this.glance(), GLANCE_MS).unref();
  }

  of(session: Session): Pick<Use, 'bytes' | 'shownBytes'> | undefined {
    return this.useOf(session);
  }

  warningFor(session: Session): MemoryWarning | undefined {
    const use = this.useOf(session);
    const limitBytes = (this.warningMiB() ?? 0) * MIB || MACHINE_BYTES / 2;
    const largest = use && use.bytes > Math.max(limitBytes, use.ignoredBytes) && largestIn(use.processes);
    return largest
      ? { process: cleanTitle(largest.name), pid: largest.pid, processBytes: largest.bytes, limitBytes }
      : undefined;
  }

  ignore(session: Session): void {
    const use = this.useOf(session);
    if (use) use.ignoredBytes = use.bytes * IGNORED_UP_TO;
    this.emit('change');
  }

  async setPaused(session: Session, isPaused: boolean): Promise<void> {
    await this.look();
    const pids = this.useOf(session)?.processes.map(({ pid }) => pid);
    if (!pids) throw new Error(`The processes of "${session.title}" cannot be found.`);
    session.note({ isPaused: isPaused || undefined });
    // Stored first, or a crash could leave it stopped with nothing to say so.
    if (isPaused)
      await this.sessions.save().catch((error: unknown) => {
        session.note({ isPaused: undefined });
        throw error;
      });
    // Parents stop first and go on last, so that a shell never sees its job stop, and leaves it in the foreground.
    for (const pid of isPaused ? pids : pids.toReversed()) signal(pid, isPaused ? 'SIGSTOP' : 'SIGCONT');
  }

  /** The tab stays. The process that the warning named goes too, even if it is one that a shell's tab would spare. */
  async end(session: Session): Promise<void> {
    await this.look();
    const [warning, { processes = [] } = {}] = [this.warningFor(session), this.useOf(session)];
    const wasPaused = session.record.isPaused;
    await Promise.all([session.stop(), warning && endProcessTree({ pid: warning.pid })]);
    if (wasPaused) for (const { pid } of processes) signal(pid, 'SIGCONT');
  }

  async lookIfStale(): Promise<void> {
    if (this.isDue(LOOK_MS.whenAsked)) await this.look();
  }

  /** Measures every session again. Never rejects. */
  readonly look: () => Promise<void> = coalesce(async () => {
    const running = process.platform === 'win32' ? [] : this.running;
    const leaders = new Map(running.map(({ session, terminal }) => [terminal.pid, session.id]));
    const families = running.length > 0 ? await this.meter.measure(leaders).catch(logError) : undefined;
    const [before, wereWarnings] = [this.uses, running.some(({ session }) => this.warningFor(session))];
    const uses = running.map(({ session, terminal }): [Session, Use] => {
      const processes = families?.get(session.id) ?? [];
      const bytes = processes.reduce((sum, each) => sum + each.bytes, 0);
      const { shownBytes = 0, ignoredBytes = 0 } = this.useOf(session) ?? {};
      const isNews = Math.abs(bytes - shownBytes) > WORTH_SHOWING * shownBytes;
      return [
        session,
        { terminalId: terminal.id, processes, bytes, shownBytes: isNews ? bytes : shownBytes, ignoredBytes },
      ];
    });
    Object.assign(this, { uses: new Map(uses), lookedAt: performance.now(), mostFree: freemem() });
    const isNews = ([session, use]: [Session, Use]): unknown =>
      use.shownBytes !== before.get(session)?.shownBytes || this.warningFor(session);
    if (wereWarnings || uses.some(isNews)) this.emit('change');
  });

  private get running(): { session: Session; terminal: NonNullable<Session['terminal']> }[] {
    return this.sessions.live.flatMap((session) => (session.terminal ? { session, terminal: session.terminal } : []));
  }

  private useOf(session: Session): Use | undefined {
    const use = this.uses.get(session);
    return use?.terminalId === session.terminal?.id && !session.exit ? use : undefined;
  }

  private isDue(afterMs: number): boolean {
    return performance.now() - this.lookedAt > afterMs || this.running.some(({ session }) => !this.useOf(session));
  }

  private glance(): void {
    const { live } = this.sessions;
    if (live.length === 0) return;
    const free = freemem();
    this.mostFree = Math.max(this.mostFree, free);
    const isAtWork = live.some(({ state }) => state === 'working' || state === 'starting');
    if (this.mostFree - free > FALL_BYTES || this.isDue(isAtWork ? LOOK_MS.atWork : LOOK_MS.atRest)) void this.look();
  }
}
