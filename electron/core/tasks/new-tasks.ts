import { EventEmitter } from 'node:events';
import { branchNameFor, isBranchName, withPrefix } from '@shared/branch-name';
import { messageOf, UsageError } from '@shared/errors';
import type { TaskStart } from '@shared/new-task';
import type { Audience } from '@shared/viewers';
import type { Plan } from '@shared/workspace';
import type { Agent } from '../../agents/agent';
import { type Beginning, withBeginning } from '../../agents/prompt';
import type { AgentRegistry } from '../../agents/registry';
import type { Checkout } from '../../git/checkout';
import { repositoryOf } from '../../git/git-folder';
import { NotKnown } from '../../git/task-base';
import { freeBranchName } from '../../git/task-branch';
import { listWorktrees } from '../../git/worktrees';
import { resolveFolder } from '../../system/files/files';
import { uniqueName } from '../../system/files/unique-name';
import type { Checkouts } from '../checkouts/checkouts';
import type { Session } from '../sessions/session';
import type { SessionDetails } from '../sessions/session-record';
import type { Sessions } from '../sessions/sessions';
import type { SettingsStore } from '../settings/settings-store';
import type { Consents } from '../workspaces/consents';
import { NewTaskOffers, type OfferParts } from './new-task-offers';
import { FetchRefusal, StartFetches } from './start-fetches';
import {
  type Asked,
  findStartingPoint,
  namesFor,
  type StartingPoint,
  type TaskBranch,
  withBase,
} from './starting-point';
import { type Commands, sameFolderIn } from './task-commands';
import type { TaskRecord } from './task-records';

interface Parts extends OfferParts {
  sessions: Sessions;
  agents: AgentRegistry;
  checkouts: Pick<Checkouts, 'startAfresh'>;
  settings: Pick<SettingsStore, 'current' | 'argumentsOf'>;
  consents: Pick<Consents, 'isAgreed' | 'request'>;
  warn(message: string): void;
  openSession(agent: Agent, dir: string, args: string[], details: SessionDetails): Promise<Session>;
}

export interface NewTask extends Asked, Omit<Beginning, 'model'> {
  dir: string;
  args: string[];
  /** By agent. */
  models?: Record<string, string>;
  /** In place of this machine's setting. */
  branchPrefix?: string;
  skipsFetch?: boolean;
  parentId?: string;
  shownTo: Audience;
}

interface Prepared {
  given: NewTask;
  origin: string;
  checkout: Checkout;
  /** The workspace file, if it has a set-up. */
  plan?: Plan;
  point: StartingPoint;
  attempts: { agent: string; args: string[] }[];
}

interface Made {
  task: TaskRecord;
  setUp?: Session;
}

/** Starts sessions in worktrees of their own. */
export class NewTasks extends EventEmitter<{ change: [] }> {
  readonly offers: NewTaskOffers;
  private readonly fetches: StartFetches;
  private readonly starting = new WeakMap<TaskRecord, Promise<Session>>();
  /** The branches that have been named after a prompt, and whose worktrees are still being made. */
  private readonly reserved = new Set<string>();

  constructor(private readonly parts: Parts) {
    super();
    this.fetches = new StartFetches(parts.writer);
    this.offers = new NewTaskOffers(parts, this.fetches);
    // Whenever it succeeds: at a second try too, and while the app was closed.
    const follow = (session: Session): void => {
      const task = session.exit?.code === 0 && this.waitingOn(session);
      if (task && !this.starting.has(task))
        this.startAgent(task).catch((error: unknown) =>
          parts.warn(`"${task.branch}" did not start. ${messageOf(error)}`),
        );
    };
    parts.sessions.on('added', follow).on('session-change', follow);
  }

  /** The task whose set-up runs in this session, while its agent has yet to start. */
  waitingOn(session: Session): TaskRecord | undefined {
    const task = this.parts.records.at(session.record.dir);
    return task?.waiting && this.parts.commands.tabOf('setup', task) === session ? task : undefined;
  }

  /** One task for each agent, for the dialog. It resolves once their set-ups have begun. */
  async startEach(agents: Agent[], given: NewTask): Promise<TaskStart> {
    const { consents, repositories } = this.parts;
    const prepare = (): Promise<Prepared> =>
      this.prepare(agents, given, async (checkout, asked) =>
        given.skipsFetch ? [] : this.fetches.fetch(checkout, asked, true),
      );
    try {
      let prepared = await prepare();
      const { plan } = prepared;
      if (plan && !(await consents.isAgreed(plan))) {
        if (!(await consents.request(plan))) return { outcome: 'declined' };
        // The user may have been away for long, but what runs is the plan that they were shown.
        prepared = { ...(await prepare()), plan };
      }
      const { checkout, point } = prepared;
      const made = await this.make(prepared);
      const { base = point.base, models, plansFirst } = given;
      const chosen = { base, agents: agents.map(({ id }) => id), models, plansFirst };
      await repositories.change(repositoryOf(checkout), chosen);
      return { outcome: 'started', branches: made.map(({ task }) => task.branch), remarks: point.remarks };
    } catch (error) {
      if (error instanceof FetchRefusal) return { outcome: 'not-fetched', problem: error.message };
      throw error;
    }
  }

  /** For a command, which waits for the agent's session but not for the user's word. */
  async open(agent: Agent, given: NewTask): Promise<{ session: Session; remarks: string[] }> {
    const { consents, commands, warn } = this.parts;
    const prepare = (): Promise<Prepared> =>
      this.prepare([agent], given, (checkout, asked) =>
        this.fetches.fetch(checkout, asked, false).catch((error: unknown) => {
          // A script that names no base has never needed the remote, and has no other way to go on without it.
          if (!(error instanceof FetchRefusal) || given.base !== undefined) throw error;
          return [`${error.message} The task starts from what was last fetched.`];
        }),
      );
    const prepared = await prepare();
    const { plan, point } = prepared;
    if (plan && !(await consents.isAgreed(plan))) {
      const startIf = async (isAgreed: boolean): Promise<void> => {
        if (!isAgreed) return;
        const afresh = { ...(await prepare()), plan };
        await this.make(afresh);
        // The command has ended, so only the window can tell.
        for (const remark of afresh.point.remarks) warn(`${given.branch}: ${remark}`);
      };
      consents
        .request(plan)
        .then(startIf)
        .catch((error: unknown) => warn(messageOf(error)));
      throw new Error(
        'The workspace file’s commands are new or have changed. The task starts once you agree to them in the window.',
      );
    }
    const remarks = [...point.remarks];
    const [made] = await this.make(prepared, (problem) => remarks.push(problem));
    if (!made) throw new Error('No task was made.');
    if (made.setUp)
      await commands.succeeds('setup', made.setUp).catch((error: unknown) => {
        throw new Error([messageOf(error), ...remarks].join('\n'));
      });
    return { session: await this.startAgent(made.task), remarks };
  }

  /** Starts the agent of a task whose set-up has not succeeded. */
  async skipSetUp(dir: string, shownTo: Audience): Promise<void> {
    const task = this.parts.records.at(dir);
    if (!task) throw new Error(`${dir} is not a task's worktree.`);
    this.parts.sessions.show(await this.startAgent(task), shownTo);
  }

  /** Checks all that can be checked before anything is made. `fetch` gives what to tell the user of it. */
  private async prepare(
    agents: Agent[],
    given: NewTask,
    fetch: (checkout: Checkout, asked: Asked) => Promise<string[]>,
  ): Promise<Prepared> {
    const { records, settings, commands, writer } = this.parts;
    records.checkRoom(agents.length);
    const attempts = agents.map((agent) => {
      const beginning = { ...given, model: given.models?.[agent.id]?.trim() };
      return { agent: agent.id, args: withBeginning(agent, settings.argumentsOf(agent.id), given.args, beginning) };
    });
    const origin = await resolveFolder(given.dir);
    const [checkout, plan] = await Promise.all([writer.open(origin), commands.planWith('setup', origin)]);
    const asked = await withBase(checkout, given);
    const onFetch = await fetch(checkout, asked);
    const ids = agents.map(({ id }) => id);
    const point = await findStartingPoint(checkout, records, asked, ids).catch((error: unknown) => {
      if (!(error instanceof NotKnown) || onFetch.length === 0) throw error;
      throw new NotKnown(`${error.message} That is as of an earlier fetch, since this one failed.`);
    });
    return { given, origin, checkout, plan, attempts, point: { ...point, remarks: [...onFetch, ...point.remarks] } };
  }

  /** Adds each branch to `named` as it is reserved. */
  private async nameAfterPrompt({ given, checkout, point, attempts }: Prepared, named: TaskBranch[]): Promise<void> {
    const { prompt = '', branchPrefix = this.parts.settings.current.branchPrefix } = given;
    const stem = withPrefix(branchPrefix, branchNameFor(prompt));
    if (!isBranchName(stem))
      throw new UsageError(
        `Git takes no branch that begins with "${branchPrefix}". Change the prefix in the settings.`,
      );
    const keyOf = (name: string): string => `${checkout.commonDir} ${name}`;
    const ids = attempts.map(({ agent }) => agent);
    for (const wanted of namesFor(stem, ids)) {
      const branch = await freeBranchName(checkout, wanted, (name) => this.reserved.has(keyOf(name)));
      this.reserved.add(keyOf(branch));
      named.push({ order: { branch, from: point.commit } });
    }
  }

  /** Makes all the tasks or none. */
  private async make(prepared: Prepared, onProblem?: (problem: string) => void): Promise<Made[]> {
    const { sessions, records, repositories, commands, writer, warn } = this.parts;
    const { given, checkout, plan, point } = prepared;
    const { command, copies } = repositories.of(repositoryOf(checkout)).setUp ?? {};
    const agreed = command ? { root: checkout.root, env: {}, worktree: { setup: command } } : undefined;
    const setUpCommands: Commands | undefined = plan ?? agreed;
    const named: TaskBranch[] = [];
    const worktrees: (TaskBranch & { top: string; remarks: string[] })[] = [];
    try {
      if (!point.branches) await this.nameAfterPrompt(prepared, named);
      for (const each of point.branches ?? named)
        worktrees.push({ ...each, ...(await writer.addWorktree(checkout, { ...each.order, copies })) });
      const tasks = await this.record(prepared, worktrees);
      const made: Made[] = [];
      for (const task of tasks) {
        const shownTo = task === tasks[0] ? given.shownTo : undefined;
        const setUp = setUpCommands && (await commands.start('setup', task, setUpCommands, shownTo));
        if (!setUp) sessions.show(await this.startAgent(task), shownTo);
        made.push({ task, setUp });
      }
      for (const problem of worktrees.flatMap(({ order, remarks }) =>
        remarks.map((each) => `${order.branch}: ${each}`),
      )) {
        warn(problem);
        onProblem?.(problem);
      }
      return made;
    } catch (error) {
      for (const { top, order } of worktrees) {
        await this.takeAway(checkout, top, !order.isTakenUp).catch((cause: unknown) =>
          warn(`${top} could not be taken away again. ${messageOf(cause)}`),
        );
        await records.remove(records.withTop(top));
      }
      throw error;
    } finally {
      for (const { order } of named) this.reserved.delete(`${checkout.commonDir} ${order.branch}`);
    }
  }

  private async record(prepared: Prepared, worktrees: (TaskBranch & { top: string })[]): Promise<TaskRecord[]> {
    const { sessions, checkouts, records, warn } = this.parts;
    const { given, origin, checkout, point, attempts } = prepared;
    const shared = {
      origin,
      prompt: given.prompt,
      repository: repositoryOf(checkout),
      base: point.base,
      workspace: sessions.layout.workspaceFor(origin),
      group: attempts.length > 1 ? uniqueName(8) : undefined,
    };
    const tasks: TaskRecord[] = [];
    for (const [at, { top, order, ownCommit }] of worktrees.entries()) {
      await checkouts.startAfresh(top).catch((error: unknown) => warn(messageOf(error)));
      const attempt = attempts[at];
      const waiting = attempt && { ...attempt, dir: await sameFolderIn(top, origin), parentId: given.parentId };
      const own = { top, branch: order.branch, keepsBranch: order.isTakenUp || undefined, ownCommit, waiting };
      tasks.push(await records.add({ ...shared, ...own }));
    }
    return tasks;
  }

  /** For a worktree that was made a moment ago, so that there is nothing to keep. */
  private async takeAway(checkout: Checkout, top: string, dropsBranch: boolean): Promise<void> {
    const { sessions, writer } = this.parts;
    await Promise.all(sessions.inCheckout(top).map((session) => sessions.close(session, { canReopen: false })));
    const [worktree] = await listWorktrees(checkout, top);
    if (worktree) await writer.forget(await writer.removeWorktree(checkout, { worktree, dropsBranch }));
  }

  private startAgent(task: TaskRecord): Promise<Session> {
    const starting = this.starting.get(task) ?? this.replaceSetUp(task);
    this.starting.set(task, starting);
    return starting;
  }

  private async replaceSetUp(task: TaskRecord): Promise<Session> {
    const { sessions, agents, records, commands, openSession } = this.parts;
    const { waiting, workspace, prompt } = task;
    if (!waiting) throw new Error(`The agent of "${task.branch}" has started already.`);
    const setUp = commands.tabOf('setup', task);
    const details = {
      workspace,
      shownTo: { inPlaceOf: setUp?.id },
      hasPrompt: Boolean(prompt),
      parentId: waiting.parentId,
    };
    const session = await openSession(agents.get(waiting.agent), waiting.dir, waiting.args, details).catch(
      (error: unknown) => {
        // Later, so that the changes which this failure made do not bring another try.
        setImmediate(() => this.starting.delete(task));
        throw error;
      },
    );
    await records.change(task, { waiting: undefined });
    this.emit('change');
    // The set-up may have started a database for the task to use.
    setUp?.note({ sparesDetached: true });
    if (setUp) await sessions.close(setUp, { canReopen: false });
    return session;
  }
}
