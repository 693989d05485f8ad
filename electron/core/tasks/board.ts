import { EventEmitter } from 'node:events';
import { DAY_MS, LIMITS } from '@shared/limits';
import { isBusy, isLive, type SessionState } from '@shared/session';
import type { Conflict, TabConflict, TaskView } from '@shared/task';
import { cleanTitle } from '@shared/titles';
import type { AgentRegistry } from '../../agents/registry';
import type { Base } from '../../git/base';
import type { Checkout } from '../../git/checkout';
import type { Snapshots } from '../../git/snapshots';
import { isInside } from '../../system/files/files';
import { logError } from '../../system/files/log';
import { coalesce } from '../../system/scheduling';
import type { CheckoutState } from '../checkouts/checkout-state';
import type { Checkouts } from '../checkouts/checkouts';
import type { Delivery } from '../delivery/delivery';
import type { RunBoard } from '../runs/run-board';
import { isAgent } from '../sessions/lead';
import type { Session } from '../sessions/session';
import type { Sessions } from '../sessions/sessions';
import type { Viewers } from '../sessions/viewers';
import { figuresOf, NO_FIGURES } from './figures';
import { hasLanded, stageOf } from './stage';
import { type Standing, Standings } from './standings';
import type { TaskLeads } from './task-leads';
import type { TaskRecord, TaskRecords } from './task-records';

interface Parts {
  sessions: Sessions;
  agents: AgentRegistry;
  records: TaskRecords;
  checkouts: Checkouts;
  snapshots: Snapshots;
  viewers: Viewers;
  leads: TaskLeads;
  runs: Pick<RunBoard, 'all'>;
  delivery: Pick<Delivery, 'isWaiting'>;
  waitOf(task: TaskRecord): Pick<TaskView, 'wait' | 'problem'>;
  baseOf(checkout: Checkout): Promise<Base>;
  outcomesIn(root: string): Pick<TaskView, 'check' | 'pullRequest'>;
}

export function titleOf({ title, prompt, branch }: TaskRecord): string {
  return title || cleanTitle(prompt?.trim().split('\n', 1)[0]) || branch;
}

/** Adds its branch to a title that another task has too. Attempts with different agents are told apart by those. */
function toldApart(tasks: TaskView[]): TaskView[] {
  const byTitle = Map.groupBy(tasks, ({ title }) => title);
  return tasks.map((task) => {
    const { title, branch, group, agent } = task;
    const hasTwin = byTitle
      .get(title)
      ?.some((other) => other !== task && (!group || other.group !== group || other.agent === agent));
    return hasTwin && title !== branch ? { ...task, title: `${title} (${branch})` } : task;
  });
}

function isSameReview(a: CheckoutState | undefined, b: CheckoutState): boolean {
  return a?.viewed === b.viewed && a.rounds === b.rounds && a.threads === b.threads;
}

/** Joins each task's record, sessions, review and standing into what the user sees of it. */
export class Board extends EventEmitter<{ change: [] }> {
  readonly standings: Standings;
  /** The review as each task's figures were last counted with it. */
  private readonly counted = new WeakMap<TaskRecord, CheckoutState>();
  /** Their turn has ended, and they read as working until it is known what it changed. */
  private readonly settling = new WeakMap<Session, Promise<void>>();

  constructor(private readonly parts: Parts) {
    super();
    const { sessions, records, checkouts, leads } = parts;
    this.standings = new Standings({
      ...parts,
      worktrees: () => this.worktrees(),
      // A check's result has to go stale at the first edit.
      isBusy: (root) =>
        parts.outcomesIn(root).check?.isStale !== false &&
        sessions.inCheckout(root).some((session) => isAgent(session) && session.state === 'working'),
      hasViewer: () => parts.viewers.fronts.length > 0,
      onRead: (root, standing) => this.count(records.withTop(root), standing),
    });
    this.standings.on('change', () => this.emit('change'));
    let tops = '';
    records.on('change', () => {
      const before = tops;
      tops = records.unarchived.map(({ top }) => top).join();
      if (tops !== before) this.standings.lookSoon();
      this.emit('change');
    });
    checkouts.on('change', () => void this.recount().catch(logError));
    const atWork = new WeakSet<Session>();
    sessions.on('session-change', (session) => {
      if (session.state === 'working') return void atWork.add(session);
      const task = atWork.delete(session) && isAgent(session) && leads.taskOf(session);
      if (!task) return;
      void records.change(task, { turnEndedAt: new Date().toISOString() });
      const look = this.standings.lookAt(task.top).then(() => {
        if (this.settling.get(session) === look) this.settling.delete(session);
        this.emit('change');
      });
      this.settling.set(session, look);
    });
    parts.viewers.on('arrived', ({ folders: { root } }) => {
      if (root && this.standings.of(root) && !this.standings.isWatching(root)) void this.standings.lookAt(root);
    });
    sessions.on('removed', ({ folders }) => folders.isLinked && this.standings.lookSoon());
  }

  get open(): TaskView[] {
    const { sessions, records, leads } = this.parts;
    const byTask = Map.groupBy(sessions.all, (session) => leads.taskOf(session));
    return toldApart(records.unarchived.map((task) => this.viewOf(task, byTask.get(task) ?? [])));
  }

  /** The latest first. */
  get archived(): TaskView[] {
    return this.parts.records.archived.map((task) => this.viewOf(task, [])).reverse();
  }

  /** As `open`, once all that has changed has been read. */
  async readOpen(): Promise<TaskView[]> {
    await this.standings.lookAtAll();
    await this.standings.settled();
    await this.recount();
    await Promise.all(this.parts.sessions.all.map((session) => this.settling.get(session)));
    return this.open;
  }

  /** As `workerIn`, for a checkout that is no task's. */
  agentAtWorkIn(root: string): string | undefined {
    const busy = this.parts.sessions.inCheckout(root).find((session) => isAgent(session) && isBusy(session.state));
    return busy && `${busy.agent.name} is in the middle of a turn there.`;
  }

  /** Why a task's files must be left alone now, if they must. */
  workerIn(task: TaskRecord, own: Session[] = this.parts.leads.sessionsOf(task)): string | undefined {
    const busy = own.find((session) => isAgent(session) && isBusy(this.stateOf(task, session)));
    if (busy) return `${busy.agent.name} is in the middle of a turn there.`;
    if (task.waiting && !task.waiting.hold && own.some(({ state }) => isLive(state))) return 'Its set-up is running.';
    const hasRun = this.parts.runs.all.some(({ options, result }) => !result && isInside(task.top, options.dir));
    return hasRun ? 'A run is working there.' : undefined;
  }

  conflictsIn(root: string | undefined): TabConflict[] {
    const { records } = this.parts;
    return this.standings.clashes.flatMap(({ sides, ...clash }) => {
      const own = sides.find((side) => side.root === root);
      if (!own) return [];
      const rival = sides.find((side) => side !== own);
      const [task, other] = [own, rival].map((side) => side && records.withTop(side.root));
      // Attempts at one prompt are bound to overlap, and only one of them is meant to land.
      if (task?.group && task.group === other?.group) return [];
      return { other: own.other, ...clash, overlaps: rival && (other ? titleOf(other) : own.other) };
    });
  }

  /** For `recto conflicts`, which names each side by a session, and so leaves out a task that has none. */
  async listConflicts(): Promise<Conflict[]> {
    const failure = await this.standings.lookAtAll();
    if (failure) throw failure;
    const sessionIn = (root: string): string | undefined => {
      const own = this.parts.sessions.all.filter(({ folders }) => folders.root === root);
      return (own.find(({ agent }) => agent.hasConversations) ?? own[0])?.id;
    };
    return this.standings.clashes.flatMap(({ sides, files }) => {
      const sessions = sides.flatMap(({ root }) => sessionIn(root) ?? []);
      return sessions.length === sides.length ? { sessions, files } : [];
    });
  }

  /** Every task's worktree, and any other that a session is in. */
  private worktrees(): Map<string, string | undefined> {
    const { sessions, records } = this.parts;
    const found = new Map(records.unarchived.map(({ top, base }) => [top, base]));
    for (const { root, isLinked } of sessions.all.map(({ folders }) => folders))
      if (root && isLinked && !found.has(root)) found.set(root, undefined);
    return found;
  }

  private async count(task: TaskRecord | undefined, standing: Standing): Promise<void> {
    if (!task) return;
    const { state } = await this.parts.checkouts.open(task.top);
    this.counted.set(task, state);
    const found = await figuresOf(task, standing, state);
    // Nothing depends on its being on disk, and a later look may have overtaken this one.
    if (this.standings.of(task.top) !== standing || this.counted.get(task) !== state) return;
    const hasJustLanded = found.landed?.commit !== task.landed?.commit;
    void this.parts.records.change(task, found);
    if (hasJustLanded) this.standings.measureAgain();
  }

  /** Counts again what the user has read. */
  private readonly recount = coalesce(async () => {
    for (const task of this.parts.records.unarchived) {
      const [standing, files] = [this.standings.of(task.top), this.parts.checkouts.ifOpen(task.top)];
      if (standing && files && !isSameReview(this.counted.get(task), files.state)) await this.count(task, standing);
    }
  });

  private stateOf({ prompt }: TaskRecord, session: Session): SessionState {
    const { state, record } = session;
    if (isLive(state) && this.parts.delivery.isWaiting(session)) return 'needs-you';
    const isAboutToBegin = prompt && state === 'starting' && record.launches <= 1;
    return isAboutToBegin ? 'working' : state;
  }

  private problemOf(task: TaskRecord, lead: Session | undefined): string | undefined {
    const unreadable = this.standings.problemIn(task.top);
    if (unreadable) return unreadable;
    if (task.waiting && lead?.exit && lead.exit.code !== 0) return 'Its set-up failed.';
    if (lead?.phase.name === 'failed') return lead.phase.problem;
    return lead && isAgent(lead) && lead.state === 'error'
      ? (lead.observation.detail ?? 'Its last turn failed.')
      : undefined;
  }

  private viewOf(task: TaskRecord, own: Session[]): TaskView {
    const { id, top, repository, workspace, group, archived, waiting, figures = NO_FIGURES } = task;
    const lead = archived ? undefined : this.parts.leads.leadOf(task, own);
    const standing = archived ? undefined : this.standings.of(top);
    const agent = waiting?.agent ?? (lead?.record ?? task.lead)?.agent;
    const { wait, problem: held } = this.parts.waitOf(task);
    const problem = archived ? undefined : (this.problemOf(task, lead) ?? held);
    const agents = own.filter(isAgent).map((session) => {
      const state = this.stateOf(task, session);
      return state === 'idle' && this.settling.has(session) ? 'working' : state;
    });
    const facts = { isArchived: Boolean(archived), isSettingUp: Boolean(waiting), hasProblem: Boolean(problem) };
    // A lead that is resumed has a new state, but its task has not.
    const restingSince = problem || agents.some(isBusy) ? undefined : task.turnEndedAt;
    const outcomes = archived ? {} : this.parts.outcomesIn(top);
    const timeOf = (at: number): string => new Date(at).toISOString();
    return {
      ...figures,
      ...outcomes,
      isLanded: hasLanded({ figures, ...outcomes }),
      id,
      dir: top,
      repository,
      workspace,
      host: null,
      branch: standing?.work.name ?? task.branch,
      base: standing?.footing.base.name ?? task.base ?? 'HEAD',
      title: titleOf(task),
      since: archived
        ? timeOf(archived.at)
        : (restingSince ?? (lead?.record ?? task.lead)?.since?.at ?? timeOf(task.startedAt)),
      stage: stageOf({ ...facts, ...outcomes, agents, figures }),
      agent,
      agentName: agent && this.parts.agents.forStoredSession(agent).name,
      leadId: lead?.id,
      sessions: own.map((session) => session.id),
      isBusy: !archived && this.workerIn(task, own) !== undefined,
      conflicts: archived ? [] : this.conflictsIn(top),
      group,
      retryOf: task.retryOf,
      wait,
      problem,
      keptUntil: archived && timeOf(archived.at + LIMITS.keptDays * DAY_MS),
    };
  }
}
