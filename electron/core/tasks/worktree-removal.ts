import type { Worktree } from '@shared/workspace';
import type { Checkout } from '../../git/checkout';
import { checkRemoval, listWorktrees, removeWorktree } from '../../git/worktrees';
import { exists, isInside } from '../../system/files/files';
import type { RunBoard } from '../runs/run-board';
import type { Session } from '../sessions/session';
import { workingDirOf } from '../sessions/session-record';
import type { Sessions } from '../sessions/sessions';
import type { Consents } from '../workspaces/consents';
import type { TaskCommands } from './task-commands';
import type { TaskRecords } from './task-records';

interface Parts {
  sessions: Sessions;
  runs: Pick<RunBoard, 'all'>;
  records: TaskRecords;
  commands: TaskCommands;
  consents: Pick<Consents, 'isAgreed' | 'ask'>;
  checkoutIn(dir: string): Promise<Checkout>;
}

/** Lists a repository's worktrees with what each holds, and removes one. */
export class WorktreeRemoval {
  constructor(private readonly parts: Parts) {}

  async list(dir: string): Promise<Worktree[]> {
    const { records, commands, checkoutIn } = this.parts;
    const described = (await listWorktrees(await checkoutIn(dir))).map(async (worktree) => {
      const task = records.at(worktree.dir);
      // A file that cannot be read is reported by the removal itself.
      const plan = task && (await commands.planWith('teardown', task.origin).catch(() => undefined));
      return { ...worktree, isWaiting: task?.waiting && true, teardown: plan?.worktree?.teardown };
    });
    return Promise.all(described);
  }

  async remove(dir: string, worktree: Worktree, skipsTeardown: boolean): Promise<void> {
    const { sessions, runs, records, checkoutIn } = this.parts;
    if (runs.all.some(({ options, result }) => !result && isInside(worktree.dir, options.dir)))
      throw new Error('A run is working there. Stop it first.');
    const repository = await checkoutIn(dir);
    await checkRemoval(repository, worktree);
    if (!skipsTeardown) await this.tearDown(worktree.dir);
    const tabs = this.tabsIn(worktree.dir);
    // Before the last look, so that nothing writes there after it. They are closed only once it has gone.
    await Promise.all(tabs.map((tab) => tab.stop()));
    await removeWorktree(repository, await checkRemoval(repository, worktree));
    await records.remove(worktree.dir);
    await Promise.all(tabs.map((tab) => sessions.close(tab)));
  }

  private tabsIn(top: string): Session[] {
    return this.parts.sessions.all.filter(({ record }) =>
      [record.dir, workingDirOf(record)].some((dir) => isInside(top, dir)),
    );
  }

  private async tearDown(top: string): Promise<void> {
    const { sessions, records, commands, consents } = this.parts;
    const task = records.at(top);
    const plan = task && (await exists(top)) && (await commands.planWith('teardown', task.origin));
    if (!task || !plan) return;
    if (!(await consents.isAgreed(plan)) && !(await consents.ask(plan)))
      throw new Error('The tear-down was not agreed to, so nothing was removed.');
    const tab = await commands.start('teardown', task, plan);
    await commands.succeeds('teardown', tab);
    await sessions.close(tab, { canReopen: false });
  }
}
