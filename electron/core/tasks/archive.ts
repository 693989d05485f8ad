import { Refusal } from '@shared/errors';
import type { Audience } from '@shared/viewers';
import { checkoutsOf } from '../../git/checkout';
import { exists } from '../../system/files/files';
import { coalesce } from '../../system/scheduling';
import type { Writer } from '../../writer/writer';
import type { Checkouts } from '../checkouts/checkouts';
import { isAgent } from '../sessions/lead';
import type { Sessions } from '../sessions/sessions';
import type { TaskLeads } from './task-leads';
import type { TaskRecord, TaskRecords } from './task-records';
import type { WorktreeRemoval } from './worktree-removal';

interface Parts {
  sessions: Sessions;
  records: TaskRecords;
  checkouts: Checkouts;
  leads: TaskLeads;
  worktrees: WorktreeRemoval;
  writer: Writer;
}

/** Archives a task in one step, and brings it back. An archived task lasts as long as the writer keeps its worktree. */
export class Archive {
  /** The writer's work on what a crash has left open. */
  recovery: Promise<void> | undefined;

  constructor(private readonly parts: Parts) {}

  async archive(dir: string, skipsTeardown: boolean, shownTo: Audience): Promise<void> {
    const { sessions, records, leads, worktrees } = this.parts;
    const task = records.get(dir);
    const own = leads.sessionsOf(task);
    if (!(await exists(dir)) && (await this.isListed(task)) !== true) {
      await Promise.all(own.map((session) => sessions.close(session, { canReopen: false })));
      return records.remove(task);
    }
    // Its servers run on until the tear-down, which may need them, has ended.
    await Promise.all(own.filter(isAgent).map((session) => session.stop()));
    const from = (await exists(dir)) ? dir : task.repository;
    const worktree = (await worktrees.list(from, from === dir)).find((each) => each.dir === dir);
    if (!worktree) throw new Error(`Git does not know ${dir} as a worktree. Run "git worktree repair" there.`);
    await worktrees.remove(from, worktree, { skipsTeardown, shownTo, takesAll: true });
  }

  async bringBack(taskId: string, shownTo: Audience): Promise<void> {
    const { records, leads, worktrees } = this.parts;
    const { archived, top } = records.archived.find(({ id }) => id === taskId) ?? {};
    if (!archived || !top) throw new Refusal('That task is not among the archived ones any more.');
    await worktrees.undo(archived.writeId);
    if (!records.withTop(top)?.waiting?.hold) await leads.open(top, shownTo);
  }

  /** Makes the records agree with the writer and with git, after a crash, an expiry or the user's own `git worktree remove`. */
  readonly reconcile: () => Promise<void> = coalesce(async () => {
    const { records, checkouts, worktrees, writer } = this.parts;
    await this.recovery;
    // A removal that is half made looks like the user's own.
    const unsettled = await writer.unsettledRoots();
    const before = [...records.archived, ...records.unarchived].filter(
      ({ top }) => !worktrees.moving.has(top) && !unsettled.includes(top),
    );
    const asTheyWere = before.map((task) => ({ task, archived: task.archived }));
    if (before.length === 0) return;
    const removals = (await writer.list()).filter(({ kind }) => kind === 'removal');
    for (const { task, archived } of asTheyWere) {
      const isThere = await exists(task.top);
      const isForgotten = !archived && !isThere && (await this.isListed(task)) === false;
      const isCurrent = [...records.archived, records.withTop(task.top)].includes(task) && task.archived === archived;
      if (!isCurrent || worktrees.moving.has(task.top)) continue;
      const write = removals.find(({ id, root, at, state }) =>
        archived ? id === archived.writeId : root === task.top && at > task.startedAt && state === 'made',
      );
      if (archived && write?.state === 'undone' && isThere) await worktrees.reopen(task);
      else if (isForgotten && write) await records.change(task, { archived: { at: write.at, writeId: write.id } });
      else if (archived ? !write : isForgotten) {
        await records.remove(task);
        await checkouts.forgetSetAside(task.top, task.id);
      }
    }
  });

  /** Whether git still counts the folder among the repository's worktrees. Undefined if the repository cannot be read. */
  private async isListed({ top, repository }: TaskRecord): Promise<boolean | undefined> {
    const all = await this.parts.writer.open(repository).then(checkoutsOf, () => undefined);
    return all?.some(({ dir }) => dir === top);
  }
}
