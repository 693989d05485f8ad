import { join } from 'node:path';
import { listFolder } from '../../system/files/files';
import { watchPath } from '../../system/files/watch';
import { isAlive } from '../../system/processes/process-list';
import type { WatchContext } from '../agent';
import type { Observation } from '../observation';
import { readReport } from '../report-file';
import { TurnCounter } from '../turn-counter';
import { LiveSession } from './payloads';
import { ServingTurns } from './serving-turns';
import { configFolder } from './storage';

/** Follows `<config>/sessions/<pid>.json`, which Claude Code keeps even with hooks and terminal reports off. */
export class LiveSessionFile {
  current: LiveSession | undefined;
  readonly dispose: () => void;
  private readonly folder: string;
  private readonly turns: TurnCounter;
  private readonly servingTurns: ServingTurns;
  private name: string | undefined;

  constructor(private readonly context: WatchContext) {
    this.folder = join(configFolder(context.env), 'sessions');
    this.turns = new TurnCounter(context.exchange);
    this.servingTurns = new ServingTurns(context.exchange);
    this.dispose = watchPath(this.folder, (name) => (!name || !this.name || name === this.name) && context.changed());
  }

  get hasPicker(): boolean {
    return this.current?.waitingFor === 'dialog open';
  }

  /** Undefined unless it is waiting for an answer. */
  get waitingSince(): number | undefined {
    return this.current?.status === 'waiting' && !this.hasPicker ? (this.current.statusUpdatedAt ?? 0) : undefined;
  }

  /** For an older Claude Code, and for one whose terminal titles are off: neither sends OSC 7501. */
  get activity(): Observation {
    if (!this.current) return {};
    const { status, waitingFor } = this.current;
    if (this.waitingSince !== undefined) {
      const waitsFor = waitingFor === 'input needed' ? 'question' : 'permission';
      return {
        state: 'needs-you',
        detail: waitingFor,
        hasDialog: true,
        waitsFor,
        turns: this.turns.count('needs-you'),
      };
    }
    const state = status === 'busy' || status === 'shell' ? 'working' : 'idle';
    return { state, turns: this.turns.count(state) };
  }

  /** Claude Code counts a background job as work, but a server never ends, so with one the turn is over. */
  withServer(observed: Observation): Observation {
    const isOver = observed.state === 'working' && this.current?.status === 'shell' && this.context.isServing();
    if (isOver) this.servingTurns.noteEnd(this.current?.statusUpdatedAt ?? 0);
    const turns = observed.turns === undefined ? undefined : observed.turns + this.servingTurns.count;
    return { ...observed, state: isOver ? 'idle' : observed.state, turns };
  }

  async refresh(conversationId: string | undefined): Promise<void> {
    if (this.context.pid === undefined) return;
    this.name ??= await this.find(conversationId);
    await Promise.all([this.turns.load(), this.servingTurns.load()]);
    // The file cannot be read for a moment while Claude Code rewrites it.
    if (this.name) this.current = (await readReport(join(this.folder, this.name), LiveSession)) ?? this.current;
  }

  /** The terminal's own process is not Claude Code's under a shell function, or under cmd.exe on Windows. */
  private async find(conversationId: string | undefined): Promise<string | undefined> {
    const names = (await listFolder(this.folder)).filter((name) => /^\d+\.json$/.test(name));
    if (names.includes(`${this.context.pid}.json`)) return `${this.context.pid}.json`;
    if (!conversationId) return undefined;
    const found: { name: string; startedAt: number }[] = [];
    for (const name of names.filter((each) => isAlive({ pid: Number.parseInt(each, 10) }))) {
      const live = await readReport(join(this.folder, name), LiveSession);
      if (live?.sessionId === conversationId) found.push({ name, startedAt: live.startedAt ?? 0 });
    }
    return found.sort((a, b) => b.startedAt - a.startedAt)[0]?.name;
  }
}
