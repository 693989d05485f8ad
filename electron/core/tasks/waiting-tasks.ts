import { EventEmitter } from 'node:events';
import { RESET_MARGIN_MS, tightestQuota, USUAL_ACCOUNT } from '@shared/accounts';
import { messageOf, Refusal } from '@shared/errors';
import { isLive } from '@shared/session';
import type { TaskView } from '@shared/task';
import type { WaitView } from '@shared/task-wait';
import type { Audience } from '@shared/viewers';
import { logError } from '../../system/files/log';
import { batch, coalesce, TaskQueue } from '../../system/scheduling';
import type { Quotas } from '../accounts/quotas';
import type { CheckoutNeed } from '../attention/attention';
import { isUnbegun } from '../sessions/launch';
import { isAgent } from '../sessions/lead';
import type { Session } from '../sessions/session';
import type { Sessions } from '../sessions/sessions';
import type { SettingsStore } from '../settings/settings-store';
import type { HeldStarts } from './held-starts';
import type { NewTasks } from './new-tasks';
import { hasLanded } from './stage';
import type { Hold, TaskRecord, TaskRecords } from './task-records';
import { type Room, reasonToWait } from './wait-reason';

/** Timers stop while the machine sleeps, so a long wait is made of short ones. */
const LOOK_MS = 5000;
const SETTLE_MS = 50;
const RETRY_MS = 300_000;
/** An agent is idle for a moment before it takes its first prompt. */
const FIRST_TURN_MS = 60_000;
const PROMPT_SHOWN = 2000;

interface Parts {
  sessions: Sessions;
  records: TaskRecords;
  settings: SettingsStore;
  quotas: Quotas;
  newTasks: Pick<NewTasks, 'waitingOn'>;
  heldStarts: HeldStarts;
  isMoving(top: string): boolean;
  outcomesIn(root: string): Pick<TaskView, 'pullRequest'>;
}

/** Starts the waiting tasks, the oldest first and one at a time, each once nothing holds it back. */
export class WaitingTasks extends EventEmitter<{ change: [] }> {
  private readonly failures = new WeakMap<TaskRecord, { problem: string; at: number }>();
  private readonly stuckSince = new WeakMap<TaskRecord, string>();
  private readonly starts = new TaskQueue();
  private starting: TaskRecord | undefined;
  private timer: NodeJS.Timeout | undefined;
  private isOn = false;

  constructor(private readonly parts: Parts) {
    super();
    const lookSoon = batch(() => void this.look(), SETTLE_MS);
    const { sessions, records, settings, quotas } = parts;
    for (const part of [sessions, records, settings, quotas] as EventEmitter[])
      part.on('change', () => this.held.length > 0 && lookSoon());
  }

  /** Call once it is known what became of the stored sessions. */
  begin(): void {
    this.isOn = true;
    void this.look();
  }

  /** Starts no more, and resolves once a start that is under way has ended. */
  stop(): Promise<void> {
    this.isOn = false;
    return this.starts.run(async () => {});
  }

  of(task: TaskRecord): { wait?: WaitView; problem?: string } {
    const hold = task.waiting?.hold;
    if (!hold || task.archived) return {};
    const reason = task === this.starting ? { words: 'for its fresh base' } : reasonToWait(hold, this.roomFor(task));
    return {
      wait: {
        ...(reason ?? { words: 'for its turn' }),
        prompt: task.prompt?.slice(0, PROMPT_SHOWN),
        account: task.waiting?.account,
      },
      problem: task === this.starting ? undefined : this.problemOf(task),
    };
  }

  /** The inbox's items for the tasks that cannot start. */
  get needs(): CheckoutNeed[] {
    return this.held.flatMap((task): CheckoutNeed[] => {
      const { waiting, id, top, branch } = task;
      const problem = this.problemOf(task);
      if (!waiting || !problem || problem === waiting.hold?.dismissed) return [];
      const since = this.stuckSince.get(task) ?? new Date().toISOString();
      this.stuckSince.set(task, since);
      const dismiss = (): Promise<void> =>
        this.parts.records.change(task, { waiting: { ...waiting, hold: { ...waiting.hold, dismissed: problem } } });
      const text = `It has not started. ${problem}`;
      return [{ key: `waiting ${id}`, kind: 'error', checkout: top, title: branch, text, since, dismiss }];
    });
  }

  startNow(task: TaskRecord, shownTo: Audience): Promise<void> {
    return this.starts.run(async () => {
      if (!task.waiting?.hold) throw new Refusal(`"${task.branch}" has started already.`);
      await this.start(task, shownTo);
    });
  }

  /** Resolves once every task that can start now has. */
  readonly look: () => Promise<void> = coalesce(async () => {
    clearTimeout(this.timer);
    try {
      await this.noteLandings();
      while (await this.starts.run(() => this.startNext()));
    } catch (error) {
      logError(error);
    }
    if (this.held.length === 0) return;
    this.timer = setTimeout(() => void this.look(), LOOK_MS);
    this.emit('change');
  });

  private get held(): TaskRecord[] {
    return this.parts.records.unarchived.filter(({ waiting }) => waiting?.hold);
  }

  /** Gives whether there was one to try. */
  private async startNext(): Promise<boolean> {
    const { heldStarts, isMoving, sessions } = this.parts;
    // Until the PTY host answers, it is not known who is at work, or whose start a crash has cut off.
    if (!this.isOn || sessions.all.some(({ phase, terminal }) => phase.name === 'unreachable' && !terminal))
      return false;
    const isDue = (task: TaskRecord): boolean => {
      const hasJustFailed = Math.abs(Date.now() - (this.failures.get(task)?.at ?? 0)) < RETRY_MS;
      const isFree = (): boolean =>
        heldStarts.wasCutOff(task) || !reasonToWait(task.waiting?.hold ?? {}, this.roomFor(task));
      return !hasJustFailed && !isMoving(task.top) && isFree();
    };
    const next = this.held.find(isDue);
    if (!next) return false;
    // The inbox tells of a failure.
    await this.start(next).catch(() => {});
    return true;
  }

  /** With an audience, the user has asked for it. */
  private async start(task: TaskRecord, shownTo?: Audience): Promise<void> {
    this.starting = task;
    this.emit('change');
    try {
      await this.parts.heldStarts.start(task, shownTo);
      this.failures.delete(task);
    } catch (error) {
      this.failures.set(task, { problem: messageOf(error), at: Date.now() });
      throw error;
    } finally {
      this.starting = undefined;
      this.emit('change');
    }
  }

  /** Stored, because what the forge said of a task goes when that is archived. */
  private async noteLandings(): Promise<void> {
    const { records, outcomesIn } = this.parts;
    for (const task of this.held) {
      const { waiting } = task;
      const after = waiting?.hold?.after;
      if (!after || after.landedOn) continue;
      const other = this.taskWith(after.id);
      if (!other?.figures || other.waiting) continue;
      const { pullRequest } = other.archived ? {} : outcomesIn(other.top);
      if (!hasLanded({ figures: other.figures, pullRequest })) continue;
      const landedOn = pullRequest?.state === 'merged' ? 'forge' : 'base';
      await records.change(task, { waiting: { ...waiting, hold: { ...waiting.hold, after: { ...after, landedOn } } } });
    }
  }

  private taskWith(id: string): TaskRecord | undefined {
    const { unarchived, archived } = this.parts.records;
    return [...unarchived, ...archived].find((task) => task.id === id);
  }

  private problemOf(task: TaskRecord): string | undefined {
    return this.failures.get(task)?.problem ?? this.deadEndOf(task.waiting?.hold ?? {});
  }

  private deadEndOf({ after }: Hold): string | undefined {
    const other = after && this.taskWith(after.id);
    const canLand = other && (!other.archived || other.figures?.isLanded);
    return after && !after.landedOn && !canLand
      ? `It waits for ${after.branch}, which was archived or removed without landing.`
      : undefined;
  }

  private roomFor({ waiting }: TaskRecord): Room {
    const { sessions, settings, quotas } = this.parts;
    const { agent = '', account = USUAL_ACCOUNT } = waiting ?? {};
    const now = Date.now();
    // An agent that reports no quota may still say when its limit ends.
    const resetsAt = sessions.live
      .filter(({ record }) => record.agent === agent && (record.account ?? USUAL_ACCOUNT) === account)
      .map(({ observation }) => observation.limit?.resetsAt)
      .find((time) => time && Date.parse(time) + RESET_MARGIN_MS > now);
    return {
      now,
      working: sessions.live.filter((session) => this.isAtWork(session)).length,
      maxWorking: settings.current.maxWorking,
      reserve: settings.current.quotaReserve,
      quota: resetsAt ? { leftPercent: 0, resetsAt } : tightestQuota(quotas.of(agent, account), now - RESET_MARGIN_MS),
    };
  }

  private isAtWork(session: Session): boolean {
    const { state, record, observation } = session;
    if (!isAgent(session)) return isLive(state) && this.parts.newTasks.waitingOn(session) !== undefined;
    if (state === 'working') return !record.isPaused;
    const { prompt, beganAt = 0 } = this.parts.records.at(record.dir) ?? {};
    const isNew = Boolean(prompt) && Math.abs(Date.now() - beganAt) < FIRST_TURN_MS && !observation.turns;
    return state === 'starting' ? isNew || isUnbegun(record) : isNew && state === 'idle';
  }
}
