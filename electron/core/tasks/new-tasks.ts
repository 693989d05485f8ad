import { EventEmitter } from 'node:events';
import { messageOf } from '@shared/errors';
import { slugOf } from '@shared/titles';
import type { Audience } from '@shared/viewers';
import type { Plan } from '@shared/workspace';
import type { Agent } from '../../agents/agent';
import { withPrompt } from '../../agents/prompt';
import type { AgentRegistry } from '../../agents/registry';
import { branchOf, type Checkout } from '../../git/checkout';
import { repositoryOf } from '../../git/git-folder';
import { checkNewWorktree, freeBranchName } from '../../git/task-branch';
import { listWorktrees } from '../../git/worktrees';
import { resolveFolder } from '../../system/files/files';
import type { Writer } from '../../writer/writer';
import type { Checkouts } from '../checkouts/checkouts';
import type { Session } from '../sessions/session';
import type { SessionDetails } from '../sessions/session-record';
import type { Sessions } from '../sessions/sessions';
import type { Consents } from '../workspaces/consents';
import { sameFolderIn, type TaskCommands } from './task-commands';
import type { TaskRecord, TaskRecords } from './task-records';

const BRANCH_WORDS = 5;

interface Parts {
  sessions: Sessions;
  agents: AgentRegistry;
  checkouts: Pick<Checkouts, 'startAfresh'>;
  records: TaskRecords;
  commands: TaskCommands;
  consents: Pick<Consents, 'isAgreed' | 'request'>;
  warn(message: string): void;
  writer: Writer;
  openSession(agent: Agent, dir: string, args: string[], details: SessionDetails): Promise<Session>;
}

export interface NewTask {
  dir: string;
  args: string[];
  prompt?: string;
  /** By default it is made from the prompt. */
  branch?: string;
  shownTo: Audience;
}

interface Prepared {
  origin: string;
  checkout: Checkout;
  plan?: Plan;
  prompt?: string;
  shownTo: Audience;
  each: { agent: Agent; branch: string; args: string[] }[];
}

/** Starts sessions in worktrees of their own. */
export class NewTasks extends EventEmitter<{ change: [] }> {
  private readonly starting = new WeakMap<TaskRecord, Promise<Session>>();

  constructor(private readonly parts: Parts) {
    super();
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

  /** One task for each agent. It resolves once their set-ups have begun, and gives whether the user agreed to those. */
  async startEach(agents: Agent[], given: NewTask): Promise<boolean> {
    const { consents } = this.parts;
    const prepared = await this.prepare(agents, given);
    if (prepared.plan && !(await consents.isAgreed(prepared.plan)) && !(await consents.request(prepared.plan)))
      return false;
    await this.make(prepared);
    return true;
  }

  /** For a command, which waits for the agent's session but not for the user's word. */
  async open(agent: Agent, given: NewTask): Promise<Session> {
    const { consents, commands, warn } = this.parts;
    const prepared = await this.prepare([agent], given);
    if (prepared.plan && !(await consents.isAgreed(prepared.plan))) {
      consents
        .request(prepared.plan)
        .then((isAgreed) => (isAgreed ? this.make(prepared) : []))
        .catch((error: unknown) => warn(messageOf(error)));
      throw new Error(
        'The workspace file’s commands are new or have changed. The task starts once you agree to them in the window.',
      );
    }
    const [made] = await this.make(prepared);
    if (!made) throw new Error('No task was made.');
    if (made.setUp) await commands.succeeds('setup', made.setUp);
    return this.startAgent(made.task);
  }

  /** Starts the agent of a task whose set-up has not succeeded. */
  async skipSetUp(dir: string, shownTo: Audience): Promise<void> {
    const task = this.parts.records.at(dir);
    if (!task) throw new Error(`${dir} is not a task's worktree.`);
    this.parts.sessions.show(await this.startAgent(task), shownTo);
  }

  /** Checks all that can be checked before anything is made. */
  private async prepare(agents: Agent[], { dir, args, prompt, branch, shownTo }: NewTask): Promise<Prepared> {
    const origin = await resolveFolder(dir);
    const [checkout, plan] = await Promise.all([
      this.parts.writer.open(origin),
      this.parts.commands.planWith('setup', origin),
    ]);
    const stem =
      branch ??
      (slugOf(prompt ?? '')
        .split('-')
        .slice(0, BRANCH_WORDS)
        .join('-') ||
        'task');
    const each: Prepared['each'] = [];
    for (const agent of agents) {
      const wanted = agents.length > 1 ? `${stem}-${agent.id}` : stem;
      const name = branch === undefined ? await freeBranchName(checkout, wanted) : wanted;
      await checkNewWorktree(checkout, name);
      each.push({ agent, branch: name, args: withPrompt(agent, args, prompt) });
    }
    return { origin, checkout, plan, prompt, shownTo, each };
  }

  private async make({
    origin,
    checkout,
    plan,
    prompt,
    shownTo,
    each,
  }: Prepared): Promise<{ task: TaskRecord; setUp?: Session }[]> {
    const { sessions, checkouts, records, commands, writer, warn } = this.parts;
    const shared = {
      origin,
      prompt,
      repository: repositoryOf(checkout),
      base: await branchOf(checkout),
      workspace: sessions.layout.workspaceFor(origin),
    };
    const made = [];
    for (const { agent, branch, args } of each) {
      const { top, remarks } = await writer.addWorktree(checkout, { branch });
      try {
        await checkouts.startAfresh(top).catch((error: unknown) => warn(messageOf(error)));
        const waiting = { agent: agent.id, dir: await sameFolderIn(top, origin), args };
        const task = await records.add({ ...shared, top, branch, waiting });
        const setUp = plan && (await commands.start('setup', task, plan, shownTo));
        if (!setUp) sessions.show(await this.startAgent(task), shownTo);
        for (const remark of remarks) warn(`${branch}: ${remark}`);
        made.push({ task, setUp });
      } catch (error) {
        await this.takeAway(checkout, top).catch(() => {});
        await records.remove(records.withTop(top));
        throw error;
      }
    }
    return made;
  }

  /** For a worktree in which nothing has run yet, so that there is nothing to keep. */
  private async takeAway(checkout: Checkout, top: string): Promise<void> {
    const { writer } = this.parts;
    const [worktree] = await listWorktrees(checkout, top);
    if (worktree) await writer.forget(await writer.removeWorktree(checkout, { worktree, dropsBranch: true }));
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
    const details = { workspace, shownTo: { inPlaceOf: setUp?.id }, hasPrompt: Boolean(prompt) };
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
