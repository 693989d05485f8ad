// Lands the tasks that have passed together, for as long as all goes as it was checked.
import { messageOf, Refusal } from '@shared/errors';
import type { Landed, Landing } from '@shared/landing';
import type { TogetherLanding, TogetherOrder, TogetherPlan, TogetherTask } from '@shared/together';
import { commitsNamed } from '../../git/checkout';
import type { Snapshots } from '../../git/snapshots';
import type { Board } from '../tasks/board';
import type { Landings } from '../tasks/landings';
import type { TaskRecords } from '../tasks/task-records';
import type { TogetherRecord } from './records';

export interface LandingParts {
  board: Board;
  landings: Landings;
  records: TaskRecords;
  snapshots: Snapshots;
}

class StoppedStep extends Error {
  constructor(readonly landed: Landed) {
    super(landed.summary);
  }
}

export function courseOf({ course, base, view }: TogetherRecord): NonNullable<TogetherRecord['course']> {
  if (course) return course;
  throw new Refusal(
    view.onto === base
      ? `${base} is no local branch, so nothing can be merged into it here.`
      : `They were checked on ${view.onto}, which has commits that ${base} lacks. Pull ${base}, and check them again.`,
  );
}

export async function planLanding({ landings }: LandingParts, record: TogetherRecord): Promise<TogetherPlan> {
  courseOf(record);
  const plan: TogetherPlan = { base: record.base, method: 'merge', tasks: [] };
  for (const task of record.view.tasks) {
    const { commits, uncommitted, unread, comments, commitMessage, squashMessage, mergeMethod } =
      await landings.describe(task.dir);
    plan.method = mergeMethod;
    const counts = { commits, uncommitted: uncommitted.length, unread: unread.length, openComments: comments.length };
    plan.tasks.push({ ...task, ...counts, commitMessage, squashMessage: squashMessage || task.title });
  }
  return plan;
}

async function take(step: Promise<Landed>): Promise<void> {
  const landed = await step;
  if (!landed.isDone) throw new StoppedStep(landed);
}

/** Gives the base's new commit. */
async function landOne(
  { board, landings, records, snapshots }: LandingParts,
  { base, works }: TogetherRecord,
  { id, dir }: TogetherTask,
  { method, messages, baseCommit }: TogetherOrder & { baseCommit: string },
): Promise<{ commit: string; tree: string }> {
  const read = async (): Promise<Landing> => {
    const worker = board.workerIn(records.get(dir));
    if (worker) throw new Error(worker);
    const landing = await landings.describe(dir);
    if (landing.tree !== works[id]?.tree) throw new Error('Its files have changed since they were checked.');
    if (landing.base !== base || landing.baseCommit !== baseCommit) throw new Error(`${base} has moved on meanwhile.`);
    return landing;
  };
  let landing = await read();
  if (landing.uncommitted.length > 0 || landing.isMerging) {
    const { tree, branch, commit } = landing;
    await take(landings.commit(dir, { tree, branch, commit, message: messages[id] ?? '', accepted: [] }));
    landing = await read();
  }
  const { branch, commit } = landing;
  if (!branch || !commit) throw new Error('It is on no branch.');
  const message = method === 'squash' ? messages[id] : undefined;
  // An earlier task may have brought all of this one's work.
  if (!landing.isLanded)
    await take(landings.merge(dir, { branch, commit, base, baseCommit, method, message, accepted: [] }));
  const checkout = await snapshots.open(dir);
  const [tip = ''] = await commitsNamed(checkout, [`refs/heads/${base}`]);
  return { commit: tip, tree: await checkout.look.text(['rev-parse', `${tip}^{tree}`]) };
}

/** It never rejects. */
export async function landAll(
  parts: LandingParts,
  record: TogetherRecord,
  order: TogetherOrder,
  { signal, onProgress }: { signal: AbortSignal; onProgress(landing: TogetherLanding): void },
): Promise<void> {
  const { view, base } = record;
  let count = 0;
  let current: TogetherTask | undefined;
  try {
    const { from, trees } = courseOf(record);
    let baseCommit = from;
    for (current of view.tasks) {
      if (signal.aborted) return onProgress({ state: 'stopped', count });
      onProgress({ state: 'running', count });
      const { commit, tree } = await landOne(parts, record, current, { ...order, baseCommit });
      baseCommit = commit;
      if (tree !== trees[count++])
        throw new Error(`It has landed, but ${base} has other files now than those that were checked.`);
    }
    onProgress({ state: 'done', count });
  } catch (error) {
    const output = error instanceof StoppedStep ? error.landed.output : undefined;
    onProgress({
      state: 'stopped',
      count,
      problem: [current?.branch, messageOf(error)].filter(Boolean).join(': '),
      output,
    });
  }
}
