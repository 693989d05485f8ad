import { EventEmitter } from 'node:events';
import { messageOf, Refusal } from '@shared/errors';
import type { TaskStart } from '@shared/new-task';
import type { Audience } from '@shared/viewers';
import type { Agent } from '../../agents/agent';
import { withBeginning } from '../../agents/prompt';
import type { AgentRegistry } from '../../agents/registry';
import type { Checkout } from '../../git/checkout';
import { repositoryOf } from '../../git/git-folder';
import { NotKnown } from '../../git/task-base';
import { resolveFolder } from '../../system/files/files';
import type { Quotas } from '../accounts/quotas';
import type { Opener } from '../opening/opener';
import { isUnbegun } from '../sessions/launch';
import type { Session } from '../sessions/session';
import type { SessionDetails } from '../sessions/session-record';
import type { Consents } from '../workspaces/consents';
import { NewTaskOffers, type OfferParts } from './new-task-offers';
import { FetchRefusal, StartFetches } from './start-fetches';
import { type Asked, findStartingPoint, startingPointAt, withBase } from './starting-point';
import { holdFor } from './task-holds';
import { holdsStrangersCode, type MakerParts, type NewTask, type Prepared, type Retry, TaskMaker } from './task-maker';
import type { TaskRecord } from './task-records';

interface Parts extends OfferParts, MakerParts {
  agents: AgentRegistry;
  consents: Pick<Consents, 'isAgreed' | 'request'>;
  opener: Pick<Opener, 'accountFor'>;
  quotas: Pick<Quotas, 'of'>;
  openSession(agent: Agent, dir: string, args: string[], details: SessionDetails): Promise<Session>;
}

/** Starts sessions in worktrees of their own. */
export class NewTasks extends EventEmitter<{ change: [] }> {
  readonly offers: NewTaskOffers;
  private readonly maker: TaskMaker;
  private readonly fetches: StartFetches;
  private readonly starting = new WeakMap<TaskRecord, Promise<Session>>();

  constructor(private readonly parts: Parts) {
    super();
    this.maker = new TaskMaker(parts, (task) => this.startAgent(task));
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
    const { repositories } = this.parts;
    try {
      const prepared = await this.withConsent(() =>
        this.prepare(agents, given, async (checkout, asked) =>
          given.skipsFetch ? [] : this.fetches.fetch(checkout, asked, true),
        ),
      );
      if (!prepared) return { outcome: 'declined' };
      const { checkout, point } = prepared;
      const made = await this.maker.make(prepared);
      const { base = point.base, models, plansFirst } = given;
      // Work that was begun elsewhere, such as a pull request's, brings its base along.
      const isTakenUp = point.branches?.some(({ ownCommit }) => ownCommit);
      const chosen = { ...(!isTakenUp && { base }), agents: agents.map(({ id }) => id), models, plansFirst };
      await repositories.change(repositoryOf(checkout), chosen);
      await this.rememberAccounts(given, made[0]?.task);
      const branches = made.map(({ task }) => task.branch);
      return { outcome: 'started', branches, remarks: point.remarks, isWaiting: given.wait && true };
    } catch (error) {
      if (error instanceof FetchRefusal) return { outcome: 'not-fetched', problem: error.message };
      throw error;
    }
  }

  /** A task that tries a turn again. It fetches nothing, and is not what the dialog offers next time. */
  async startAgain(agent: Agent, given: NewTask & { retry: Retry }): Promise<TaskStart> {
    const prepared = await this.withConsent(() => this.prepare([agent], given, async () => []));
    if (!prepared) return { outcome: 'declined' };
    const made = await this.maker.make(prepared);
    return { outcome: 'started', branches: made.map(({ task }) => task.branch), remarks: [] };
  }

  /** For a command, which waits for the agent's session but not for the user's word. */
  async open(agent: Agent, given: NewTask): Promise<{ session: Session; remarks: string[] }> {
    const { task, setUp, remarks } = await this.add(agent, given);
    if (setUp)
      await this.parts.commands.succeeds('setup', setUp).catch((error: unknown) => {
        throw new Error([messageOf(error), ...remarks].join('\n'));
      });
    return { session: await this.startAgent(task), remarks };
  }

  /** As `open`, but it resolves once the task is made. */
  async add(agent: Agent, given: NewTask): Promise<{ task: TaskRecord; setUp?: Session; remarks: string[] }> {
    const { consents, warn } = this.parts;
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
        await this.maker.make(afresh);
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
    const [made] = await this.maker.make(prepared, (problem) => remarks.push(problem));
    if (!made) throw new Error('No task was made.');
    await this.rememberAccounts(given, made.task);
    return { ...made, remarks };
  }

  /** Starts the agent of a task whose set-up has not succeeded. */
  async skipSetUp(dir: string, shownTo: Audience): Promise<void> {
    const task = this.parts.records.at(dir);
    if (!task) throw new Error(`${dir} is not a task's worktree.`);
    if (task.waiting?.hold)
      throw new Refusal(`"${task.branch}" is still waiting. "Start now", at the desk, starts it.`);
    this.parts.sessions.show(await this.startAgent(task), shownTo);
  }

  startAgent(task: TaskRecord): Promise<Session> {
    const starting = this.starting.get(task) ?? this.replaceSetUp(task);
    this.starting.set(task, starting);
    return starting;
  }

  /** The session of a start that a crash has cut off before the task's record could say so. */
  agentStartedFor({ waiting }: TaskRecord): Session | undefined {
    return this.parts.sessions.all.find(
      ({ record: { agent, dir, args } }) =>
        agent === waiting?.agent &&
        dir === waiting.dir &&
        waiting.args.length > 0 &&
        args.at(-1) === waiting.args.at(-1),
    );
  }

  private async rememberAccounts({ accounts = {} }: NewTask, task: TaskRecord | undefined): Promise<void> {
    const { agents, opener, settings } = this.parts;
    if (!task) return;
    for (const [id, name] of Object.entries(accounts))
      await settings.rememberAccount(task.workspace, id, opener.accountFor(agents.get(id), task.workspace, name));
  }

  /** Undefined if the user does not agree to the workspace file's set-up. */
  private async withConsent(prepare: () => Promise<Prepared>): Promise<Prepared | undefined> {
    const { consents } = this.parts;
    const prepared = await prepare();
    const { plan } = prepared;
    if (!plan || (await consents.isAgreed(plan))) return prepared;
    if (prepared.given.isFromPhone)
      throw new Refusal(
        'The workspace file’s set-up is new or has changed, and can be agreed to only at the desk. No task was started.',
      );
    // The user may have been away for long, but what runs is the plan that they were shown.
    return (await consents.request(plan)) ? { ...(await prepare()), plan } : undefined;
  }

  /** Checks all that can be checked before anything is made. `fetch` gives what to tell the user of it. */
  private async prepare(
    agents: Agent[],
    given: NewTask,
    fetch: (checkout: Checkout, asked: Asked) => Promise<string[]>,
  ): Promise<Prepared> {
    const { records, settings, commands, writer, sessions, opener } = this.parts;
    records.checkRoom(agents.length);
    const argumentsOf = (agent: Agent): string[] =>
      withBeginning(agent, settings.argumentsOf(agent.id), given.args, {
        ...given,
        model: given.models?.[agent.id]?.trim(),
      });
    const beginnings = agents.map((agent) => ({ agent, args: argumentsOf(agent) }));
    const origin = await resolveFolder(given.dir);
    const [checkout, plan] = await Promise.all([
      writer.open(origin),
      holdsStrangersCode(given) ? undefined : commands.planWith('setup', origin),
    ]);
    const asked = await withBase(checkout, given);
    const attempts = beginnings.map(({ agent, args }) => {
      const account = opener.accountFor(agent, sessions.layout.workspaceFor(origin), given.accounts?.[agent.id]);
      if (given.wait && agent.draftIn?.(args))
        throw new Refusal(
          `${agent.name} has no flags for a first prompt, so its task cannot start while you are away.`,
        );
      const hold =
        given.wait && holdFor(given.wait, { agent, account, repository: repositoryOf(checkout) }, this.parts);
      const fresh = { base: asked.base, prefersLocal: asked.prefersLocal };
      return { agent: agent.id, args, account, hold: hold && { ...hold, fresh } };
    });
    const onFetch = await fetch(checkout, asked);
    const ids = agents.map(({ id }) => id);
    const finding = given.retry
      ? startingPointAt(checkout, asked, given.retry.commit)
      : findStartingPoint(checkout, records, asked, ids);
    const point = await finding.catch((error: unknown) => {
      if (!(error instanceof NotKnown) || onFetch.length === 0) throw error;
      throw new NotKnown(`${error.message} That is as of an earlier fetch, since this one failed.`);
    });
    return { given, origin, checkout, plan, attempts, point: { ...point, remarks: [...onFetch, ...point.remarks] } };
  }

  /** The session that has been given the task's prompt, if one has. One that never ran is closed. */
  private async takeUpStart(task: TaskRecord): Promise<Session | undefined> {
    const session = this.agentStartedFor(task);
    if (!session) return undefined;
    const hasRun = session.record.launches === 1 && (session.terminal || session.exit);
    if (!hasRun && !session.terminal) await session.catchUpOnReports();
    if (hasRun || !isUnbegun(session.record)) return session;
    await this.parts.sessions.close(session, { canReopen: false });
    return undefined;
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
      homeVariables: waiting.homeVariables,
      env: waiting.env,
      account: waiting.account,
    };
    const open = async (): Promise<Session> =>
      (await this.takeUpStart(task)) ?? openSession(agents.get(waiting.agent), waiting.dir, waiting.args, details);
    // Before it starts, so that it counts as being at work from its first moment.
    void records.change(task, { beganAt: Date.now() });
    const session = await open().catch((error: unknown) => {
      // Later, so that the changes which this failure made do not bring another try.
      setImmediate(() => this.starting.delete(task));
      throw error;
    });
    await records.change(task, { waiting: undefined });
    this.emit('change');
    // The set-up may have started a database for the task to use.
    setUp?.note({ sparesDetached: true });
    if (setUp) await sessions.close(setUp, { canReopen: false });
    return session;
  }
}
