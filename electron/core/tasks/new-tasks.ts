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
import type { Session } from '../sessions/session';
import type { SessionDetails } from '../sessions/session-record';
import type { Consents } from '../workspaces/consents';
import { NewTaskOffers, type OfferParts } from './new-task-offers';
import { FetchRefusal, StartFetches } from './start-fetches';
import { type Asked, findStartingPoint, startingPointAt, withBase } from './starting-point';
import { holdsStrangersCode, type MakerParts, type NewTask, type Prepared, type Retry, TaskMaker } from './task-maker';
import type { TaskRecord } from './task-records';

interface Parts extends OfferParts, MakerParts {
  agents: AgentRegistry;
  consents: Pick<Consents, 'isAgreed' | 'request'>;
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
      return { outcome: 'started', branches: made.map(({ task }) => task.branch), remarks: point.remarks };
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
    const { records, settings, commands, writer } = this.parts;
    records.checkRoom(agents.length);
    const attempts = agents.map((agent) => {
      const beginning = { ...given, model: given.models?.[agent.id]?.trim() };
      return { agent: agent.id, args: withBeginning(agent, settings.argumentsOf(agent.id), given.args, beginning) };
    });
    const origin = await resolveFolder(given.dir);
    const [checkout, plan] = await Promise.all([
      writer.open(origin),
      holdsStrangersCode(given) ? undefined : commands.planWith('setup', origin),
    ]);
    const asked = await withBase(checkout, given);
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
      homeVariables: waiting.homeVariables,
      env: waiting.env,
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
