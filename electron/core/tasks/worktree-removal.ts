import { messageOf } from '@shared/errors';
import type { Audience } from '@shared/viewers';
import type { Worktree } from '@shared/workspace';
import { describeBusy } from '@shared/writes';
import { checkRemoval, listWorktrees } from '../../git/worktrees';
import { exists, isInside } from '../../system/files/files';
import type { Writer } from '../../writer/writer';
import type { RunBoard } from '../runs/run-board';
import type { Session } from '../sessions/session';
import type { Sessions } from '../sessions/sessions';
import type { Consents } from '../workspaces/consents';
import type { TaskCommands } from './task-commands';
import { TaskRecord, type TaskRecords } from './task-records';

interface Parts {
  sessions: Sessions;
  runs: Pick<RunBoard, 'all'>;
  records: TaskRecords;
  commands: TaskCommands;
  consents: Pick<Consents, 'isAgreed' | 'request'>;
  writer: Writer;
}

/** Lists a repository's worktrees with what each holds, and removes one. */
export class WorktreeRemoval {
  constructor(private readonly parts: Parts) {}

  async list(dir: string, isAlone = false): Promise<Worktree[]> {
    const { records, commands, writer } = this.parts;
    const described = (await listWorktrees(await writer.open(dir), isAlone ? dir : undefined)).map(async (worktree) => {
      const task = records.withTop(worktree.dir);
      // A file that cannot be read is reported by the removal itself.
      const plan = task && (await commands.planWith('teardown', task.origin).catch(() => undefined));
      return {
        ...worktree,
        isWaiting: task?.waiting && true,
        teardown: plan?.worktree?.teardown,
        isTornDown: task?.isTornDown,
      };
    });
    return Promise.all(described);
  }

  async remove(dir: string, worktree: Worktree, skipsTeardown: boolean, shownTo: Audience): Promise<void> {
    const { sessions, runs, records, writer } = this.parts;
    if (runs.all.some(({ options, result }) => !result && isInside(worktree.dir, options.dir)))
      throw new Error('A run is working there. Stop it first.');
    const busy = writer.running.find(({ root }) => root === worktree.dir);
    if (busy) throw new Error(describeBusy(busy));
    const repository = await writer.open(dir);
    await checkRemoval(repository, worktree);
    const task = records.withTop(worktree.dir);
    const hasTornDown = task && !skipsTeardown && !task.isTornDown && (await this.tearDown(task, worktree, shownTo));
    const tabs = this.tabsIn(worktree.dir);
    try {
      // The tear-down may have written there, and then no tab should be stopped.
      if (hasTornDown) await checkRemoval(repository, worktree);
      // Before the writer's last look, so that nothing writes there after it. They are closed only once it has gone.
      await Promise.all(tabs.map((tab) => tab.stop()));
      await writer.removeWorktree(repository, { worktree, note: task });
    } catch (error) {
      throw task?.isTornDown ? new Error(`${messageOf(error)} Its tear-down has run, and will not run again.`) : error;
    }
    await records.remove(task);
    await Promise.all(tabs.map((tab) => sessions.close(tab)));
  }

  /**
   * A worktree that has been brought back is a task again, with its base, its prompt and the files that its tear-down
   * took. `note` is what its removal kept.
   */
  async restoreTask(note: unknown): Promise<void> {
    const { records, writer } = this.parts;
    const stored = TaskRecord.safeParse(note).data;
    if (!stored) return;
    const { isTornDown: _isTornDown, teardownWrites = [], ...task } = stored;
    await records.add(task);
    const inForce = (await writer.list()).filter(({ id, state }) => teardownWrites.includes(id) && state === 'made');
    for (const { id } of inForce)
      await writer.reverse(id).catch((error: unknown) => {
        throw new Error(
          `The worktree is back, but not what its tear-down took. ${messageOf(error)} Those files are in the row "Tore down ${task.branch}".`,
        );
      });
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
