// Makes the worktrees, records and first sessions of tasks whose starting point is settled.
import { branchNameFor, isBranchName, withPrefix } from '@shared/branch-name';
import { messageOf, UsageError } from '@shared/errors';
import type { TaskWait } from '@shared/task-wait';
import type { Audience } from '@shared/viewers';
import type { Plan } from '@shared/workspace';
import type { Beginning } from '../../agents/prompt';
import type { Checkout } from '../../git/checkout';
import { repositoryOf } from '../../git/git-folder';
import { freeBranchName } from '../../git/task-branch';
import { listWorktrees } from '../../git/worktrees';
import { uniqueName } from '../../system/files/unique-name';
import type { Writer } from '../../writer/writer';
import type { Checkouts } from '../checkouts/checkouts';
import type { Session } from '../sessions/session';
import type { Sessions } from '../sessions/sessions';
import type { SettingsStore } from '../settings/settings-store';
import type { Repositories, RepositoryChoices } from './repositories';
import { type Asked, namesFor, type StartingPoint, type TaskBranch } from './starting-point';
import { type Commands, sameFolderIn, type TaskCommands } from './task-commands';
import type { Hold, TaskRecord, TaskRecords } from './task-records';

export interface MakerParts {
  sessions: Sessions;
  checkouts: Pick<Checkouts, 'startAfresh'>;
  settings: Pick<SettingsStore, 'current' | 'argumentsOf' | 'rememberAccount'>;
  records: TaskRecords;
  repositories: Repositories;
  commands: TaskCommands;
  writer: Writer;
  warn(message: string): void;
}

/** How a task that tries a turn again differs from any other. */
export interface Retry {
  /** Its branch starts here, and not at its base's tip. */
  commit: string;
  record: Partial<TaskRecord>;
  /** Gets the new worktree ready before its set-up, and says how its agent is to start. */
  fill(top: string): Promise<{ waiting: Partial<TaskRecord['waiting']>; remarks: string[] }>;
}

export interface NewTask extends Asked, Omit<Beginning, 'model'> {
  dir: string;
  args: string[];
  /** By agent. */
  models?: Record<string, string>;
  /** By agent. */
  accounts?: Record<string, string>;
  wait?: TaskWait;
  /** In place of this machine's setting. */
  branchPrefix?: string;
  skipsFetch?: boolean;
  /** Nobody may be at the desk, so no question is put there. */
  isFromPhone?: boolean;
  issue?: number;
  parentId?: string;
  retry?: Retry;
  shownTo: Audience;
}

export interface Prepared {
  given: NewTask;
  origin: string;
  checkout: Checkout;
  /** The workspace file, if it has a set-up. */
  plan?: Plan;
  point: StartingPoint;
  attempts: { agent: string; args: string[]; account: string; hold?: Hold }[];
}

interface Worktree extends TaskBranch {
  top: string;
  remarks: string[];
  waiting?: Partial<TaskRecord['waiting']>;
}

/** A set-up would run a stranger's code, and the ignored files hold the user's secrets. */
export function holdsStrangersCode({ fork, retry }: NewTask): boolean {
  return Boolean(fork ?? retry?.record.isFromFork);
}

/** The set-up that the user agreed to in the window. */
export function agreedSetUp({ root }: Checkout, { setUp }: RepositoryChoices): Commands | undefined {
  return setUp?.command ? { root, env: {}, worktree: { setup: setUp.command } } : undefined;
}

interface Made {
  task: TaskRecord;
  setUp?: Session;
}

export class TaskMaker {
  /** The branches that have been named after a prompt, and whose worktrees are still being made. */
  private readonly reserved = new Set<string>();

  constructor(
    private readonly parts: MakerParts,
    private readonly startAgent: (task: TaskRecord) => Promise<Session>,
  ) {}

  /** Makes all the tasks or none. */
  async make(prepared: Prepared, onProblem?: (problem: string) => void): Promise<Made[]> {
    const { sessions, records, repositories, commands, writer, warn } = this.parts;
    const { given, checkout, plan, point } = prepared;
    const copiesNothing = holdsStrangersCode(given);
    const choices = copiesNothing ? {} : repositories.of(repositoryOf(checkout));
    const copies = choices.setUp?.copies;
    const setUpCommands: Commands | undefined = plan ?? agreedSetUp(checkout, choices);
    const named: TaskBranch[] = [];
    const worktrees: Worktree[] = [];
    try {
      if (!point.branches) await this.nameAfterPrompt(prepared, named);
      for (const each of point.branches ?? named)
        worktrees.push({
          ...each,
          ...(await writer.addWorktree(checkout, { ...each.order, copies, copiesNothing })),
        });
      for (const worktree of worktrees) {
        const filled = await given.retry?.fill(worktree.top);
        worktree.waiting = filled?.waiting;
        worktree.remarks.push(...(filled?.remarks ?? []));
      }
      const tasks = await this.record(prepared, worktrees);
      const made: Made[] = [];
      for (const task of tasks) {
        const shownTo = task === tasks[0] ? given.shownTo : undefined;
        const setUp =
          setUpCommands && !given.wait ? await commands.start('setup', task, setUpCommands, shownTo) : undefined;
        if (!setUp && !given.wait) sessions.show(await this.startAgent(task), shownTo);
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
        // Found first, since the archive may take up a record whose worktree is being removed.
        const task = records.withTop(top);
        await this.takeAway(checkout, top, !order.isTakenUp).catch((cause: unknown) =>
          warn(`${top} could not be taken away again. ${messageOf(cause)}`),
        );
        await records.remove(task);
      }
      throw error;
    } finally {
      for (const { order } of named) this.reserved.delete(`${checkout.commonDir} ${order.branch}`);
    }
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
    const isTaken = (name: string): boolean =>
      this.reserved.has(keyOf(name)) || this.parts.records.isArchivedIn(checkout, name);
    for (const wanted of namesFor(stem, ids)) {
      const branch = await freeBranchName(checkout, wanted, isTaken);
      this.reserved.add(keyOf(branch));
      named.push({ order: { branch, from: point.commit } });
    }
  }

  private async record(prepared: Prepared, worktrees: Worktree[]): Promise<TaskRecord[]> {
    const { sessions, checkouts, records, warn } = this.parts;
    const { given, origin, checkout, point, attempts } = prepared;
    const shared = {
      origin,
      prompt: given.prompt,
      issue: given.issue,
      isFromFork: given.fork && true,
      repository: repositoryOf(checkout),
      base: point.base,
      workspace: sessions.layout.workspaceFor(origin),
      group: attempts.length > 1 ? uniqueName(8) : undefined,
      ...given.retry?.record,
    };
    const tasks: TaskRecord[] = [];
    for (const [at, { top, order, ownCommit, waiting: filled }] of worktrees.entries()) {
      await checkouts.startAfresh(top).catch((error: unknown) => warn(messageOf(error)));
      const attempt = attempts[at];
      const waiting = attempt && {
        ...attempt,
        // A branch with work of its own stays where it is.
        hold: attempt.hold && { ...attempt.hold, fresh: ownCommit ? undefined : attempt.hold.fresh },
        dir: await sameFolderIn(top, origin),
        parentId: given.parentId,
        ...filled,
      };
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
}
