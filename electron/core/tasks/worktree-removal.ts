import { messageOf, Refusal } from '@shared/errors';
import type { Audience } from '@shared/viewers';
import type { Worktree } from '@shared/workspace';
import { describeBusy } from '@shared/writes';
import { checkRemoval, listWorktrees } from '../../git/worktrees';
import { exists, isInside } from '../../system/files/files';
import type { Writer } from '../../writer/writer';
import type { Checkouts } from '../checkouts/checkouts';
import type { RunBoard } from '../runs/run-board';
import type { Session } from '../sessions/session';
import type { Sessions } from '../sessions/sessions';
import type { Consents } from '../workspaces/consents';
import type { Standings } from './standings';
import type { TaskCommands } from './task-commands';
import { TaskRecord, type TaskRecords } from './task-records';

interface Parts {
  sessions: Sessions;
  runs: Pick<RunBoard, 'all'>;
  records: TaskRecords;
  commands: TaskCommands;
  consents: Pick<Consents, 'isAgreed' | 'request'>;
  writer: Writer;
  checkouts: Checkouts;
  standings: Standings;
  endCheck(root: string): Promise<void>;
}

interface Removing {
  skipsTeardown: boolean;
  /** The user was shown no list, so whatever is written until its sessions have stopped goes with the rest. */
  takesAll?: boolean;
  shownTo: Audience;
}

/** Lists a repository's worktrees with what each holds, and removes one. A task whose worktree is removed is archived. */
export class WorktreeRemoval {
  /** The worktrees that are going or coming back just now. */
  readonly moving = new Set<string>();

  constructor(private readonly parts: Parts) {}

  async list(dir: string, isAlone = false): Promise<Worktree[]> {
    const { records, commands, writer, standings } = this.parts;
    await (isAlone ? standings.lookAt(dir) : standings.look());
    const described = (await listWorktrees(await writer.open(dir), isAlone ? dir : undefined)).map(async (worktree) => {
      const task = records.withTop(worktree.dir);
      // A file that cannot be read is reported by the removal itself.
      const plan = task && (await commands.planWith('teardown', task.origin).catch(() => undefined));
      const isLanded = task?.figures?.isLanded ?? standings.of(worktree.dir)?.footing.isInBase;
      // The writer keeps a landed task's commits with its folder, and the base has what they did.
      const isSpent = worktree.risks.unmerged === 0 || isLanded;
      const dropsBranch = task ? worktree.branch === task.branch && !task.keepsBranch && isSpent : worktree.dropsBranch;
      return {
        ...worktree,
        isLanded,
        dropsBranch,
        isWaiting: task?.waiting && true,
        teardown: plan?.worktree?.teardown,
        isTornDown: task?.isTornDown,
      };
    });
    return Promise.all(described);
  }

  remove(dir: string, worktree: Worktree, how: Removing): Promise<void> {
    return this.whileMoving(worktree.dir, () => this.tearDownAndRemove(dir, worktree, how));
  }

  /** Undoes a write. If that removed a task's worktree, the task is open again. */
  async undo(writeId: string): Promise<void> {
    const { records, writer } = this.parts;
    const top = records.archived.find(({ archived }) => archived?.writeId === writeId)?.top;
    if (top && records.withTop(top))
      throw new Refusal(`A newer task has its folder, ${top}. Archive that one first, and then bring this one back.`);
    await this.whileMoving(top ?? writeId, async () => {
      const noted = TaskRecord.safeParse(await writer.reverse(writeId)).data;
      if (noted) await this.reopen(records.archived.find(({ id }) => id === noted.id) ?? noted);
    });
  }

  /** A task whose worktree is back gets its review again, and the files that its tear-down took. */
  async reopen({
    archived: _archived,
    isTornDown: _isTornDown,
    teardownWrites = [],
    ...task
  }: TaskRecord): Promise<void> {
    const { records, writer, checkouts } = this.parts;
    await checkouts.takeBack(task.top, task.id);
    await records.add(task);
    const inForce = (await writer.list()).filter(({ id, state }) => teardownWrites.includes(id) && state === 'made');
    for (const { id } of inForce)
      await writer.reverse(id).catch((error: unknown) => {
        throw new Error(
          `The worktree is back, but not what its tear-down took. ${messageOf(error)} Those files are in the row "Tore down ${task.branch}".`,
        );
      });
  }

  private async whileMoving(top: string, move: () => Promise<void>): Promise<void> {
    if (this.moving.has(top)) throw new Refusal('That is under way already.');
    this.moving.add(top);
    await move().finally(() => this.moving.delete(top));
  }

  private async tearDownAndRemove(
    dir: string,
    shown: Worktree,
    { skipsTeardown, takesAll, shownTo }: Removing,
  ): Promise<void> {
    let worktree = shown;
    const { sessions, runs, records, writer } = this.parts;
    if (runs.all.some(({ options, result }) => !result && isInside(worktree.dir, options.dir)))
      throw new Error('A run is working there. Stop it first.');
    const busy = writer.running.find(({ root }) => root === worktree.dir);
    if (busy) throw new Error(describeBusy(busy));
    const repository = await writer.open(dir);
    await checkRemoval(repository, worktree);
    await this.parts.endCheck(worktree.dir);
    const task = records.withTop(worktree.dir);
    const hasTornDown = task && !skipsTeardown && !task.isTornDown && (await this.tearDown(task, worktree, shownTo));
    const tabs = this.tabsIn(worktree.dir);
    try {
      // The tear-down may have written there, and then no tab should be stopped.
      if (hasTornDown && !takesAll) await checkRemoval(repository, worktree);
      // Before the writer's last look, so that nothing writes there after it. They are closed only once it has gone.
      await Promise.all(tabs.map((tab) => tab.stop()));
      await this.parts.endCheck(worktree.dir);
      if (takesAll && (await exists(worktree.dir))) [worktree = shown] = await this.list(worktree.dir, true);
      const dropsBranch = task && Boolean(worktree.dropsBranch);
      const writeId = await writer.removeWorktree(repository, { worktree, note: task, dropsBranch });
      if (task) await records.change(task, { archived: { at: Date.now(), writeId } });
    } catch (error) {
      throw task?.isTornDown ? new Error(`${messageOf(error)} Its tear-down has run, and will not run again.`) : error;
    }
    await Promise.all(tabs.map((tab) => sessions.close(tab, { canReopen: !task })));
  }

  private tabsIn(top: string): Session[] {
    return this.parts.sessions.all.filter(({ record, folders }) =>
      [record.dir, folders.working].some((dir) => isInside(top, dir)),
    );
  }

  /** Gives whether there was one to run. */
  private async tearDown(task: TaskRecord, worktree: Worktree, shownTo: Audience): Promise<boolean> {
    const { sessions, records, commands, consents, writer } = this.parts;
    const plan = (await exists(task.top)) && (await commands.planWith('teardown', task.origin));
    if (!plan) return false;
    if (!(await consents.isAgreed(plan)) && !(await consents.request(plan)))
      throw new Error('The tear-down was not agreed to, so nothing was removed.');
    const run = async (): Promise<void> => {
      const tab = await commands.start('teardown', task, plan, shownTo);
      await commands.succeeds('teardown', tab);
      await records.change(task, { isTornDown: true });
      await sessions.close(tab, { canReopen: false });
    };
    await writer.guardTearDown(worktree, run, (id) =>
      records.change(task, { teardownWrites: [...(task.teardownWrites ?? []), id] }),
    );
    return true;
  }
}
