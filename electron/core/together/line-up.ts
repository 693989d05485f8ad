// Which of a repository's tasks are checked together, and on what.
import { Refusal } from '@shared/errors';
import type { TaskView } from '@shared/task';
import { hasWorkToLand, type LeftOutTask, type TogetherTask, whyUnfinished } from '@shared/together';
import type { Tip } from '../../git/upstream';
import type { Board } from '../tasks/board';
import type { Standing } from '../tasks/standings';
import type { TaskRecords } from '../tasks/task-records';

export interface Member extends Standing {
  task: TogetherTask;
  /** Its own check has passed on these files. */
  passesAlone: boolean;
}

export interface LineUp {
  base: string;
  /** The base's latest commit, or two if it has diverged from its remote's. */
  tips: Tip[];
  /** The oldest first. There is at least one. */
  members: [Member, ...Member[]];
  leftOut: LeftOutTask[];
}

function nameOf({ id, dir, branch, title }: TaskView): TogetherTask {
  return { id, dir, branch, title };
}

export async function lineUp(board: Board, records: TaskRecords, repository: string): Promise<LineUp> {
  const tasks = (await board.readOpen()).filter((task) => task.repository === repository && hasWorkToLand(task));
  const reasons = new Map<TaskView, string>();
  const rest = (): TaskView[] => tasks.filter((task) => !reasons.has(task));
  const leaveOut = (why: (task: TaskView, among: TaskView[]) => string | false | undefined): void => {
    const among = rest();
    for (const task of among) {
      const reason = why(task, among);
      if (reason) reasons.set(task, reason);
    }
  };
  leaveOut(whyUnfinished);
  leaveOut(({ dir }) => {
    const { work, footing } = board.standings.of(dir) ?? {};
    if (!work || !footing) return 'its folder cannot be read';
    if (footing.tips.length === 0) return 'it has no base to land on';
    if (work.merging?.files.length) return 'it is in the middle of a merge';
    return records.withTop(dir)?.isFromFork && 'it is from a fork, and you have not agreed to run its code';
  });
  leaveOut(
    ({ id, group }, among) =>
      among.some((other) => group && other.group === group && other.id !== id) &&
      'it is one of several attempts at one prompt',
  );
  const [[base = ''] = []] = [...Map.groupBy(rest(), (task) => task.base)].sort(([, a], [, b]) => b.length - a.length);
  leaveOut((task) => task.base !== base && `its base is ${task.base}`);

  const leftOut = [...reasons].map(([task, reason]) => ({ ...nameOf(task), reason }));
  const [first, ...others] = rest().flatMap((task) => {
    const standing = board.standings.of(task.dir);
    const passesAlone = task.check?.state === 'passed' && !task.check.isStale;
    return standing ? { ...standing, task: nameOf(task), passesAlone } : [];
  });
  if (first) return { base, tips: first.footing.tips, members: [first, ...others], leftOut };
  const why = leftOut.map(({ branch, reason }) => ` ${branch} is left out: ${reason}.`).join('');
  throw new Refusal(`${repository} has no finished task with work to land.${why}`);
}
