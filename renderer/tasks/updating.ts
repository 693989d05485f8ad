import { type Landed, notLanded } from '@shared/landing';
import type { TaskView } from '@shared/task';
import { isBehind } from '@shared/task-steps';
import { absenceOf, useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { act } from '../base/failures';
import { dismissNote, showNote, showPassingNote, type TaskNote } from '../base/task-notes';
import { useUnderWay, whileUnderWay } from '../base/under-way';
import type { Choice } from '../ui/Dialog';
import { formatCount } from '../ui/format';

const ALL = 'update-all';

let isUpdatingAll = false;

/** Why the task is to be left alone now. */
function obstacleTo(task: TaskView): string | undefined {
  const doing = useUnderWay.getState()[task.id];
  if (doing) return `Recto is ${doing.toLowerCase()} it`;
  return absenceOf(useApp.getState(), task) ?? (task.isBusy ? 'it is busy' : undefined);
}

async function attemptUpdate({ id, dir }: TaskView, commit: string): Promise<Landed | undefined> {
  return whileUnderWay(id, 'Updating', () => request('tasks.update', { dir, commit }).catch(notLanded));
}

/** An update that only the agent can make is no failure, so it is not reported as one. */
function reportOf(
  { dir, title, agentName }: TaskView,
  { isDone, summary, request: text }: Landed,
): Omit<TaskNote, 'key'> {
  const choice: Choice | undefined = text
    ? { label: `Ask ${agentName ?? 'the agent'} to update it`, run: () => act('tasks.tell', { dir, text }) }
    : undefined;
  return { text: `“${title}”: ${summary}`, isFailure: !isDone && !choice, choice };
}

/** Brings in the base's commit that `task` names, which is the one that the user saw. */
export async function updateTask(task: TaskView): Promise<void> {
  const { id: key, title, base, latest } = task;
  if (!latest || !isBehind(task))
    return showPassingNote({ key, text: `“${title}” ${task.isLanded ? 'has landed' : `is not behind ${base}`}.` });
  const obstacle = obstacleTo(task);
  if (obstacle) return showPassingNote({ key, text: `“${title}” was not updated: ${obstacle}.` });
  dismissNote(key);
  const outcome = await attemptUpdate(task, latest.commit);
  if (outcome) (outcome.isDone ? showPassingNote : showNote)({ key, ...reportOf(task, outcome) });
}

/** One at a time, since each may run the user's hooks. With no `repository`, it takes them all. */
export async function updateAll(repository?: string): Promise<void> {
  if (isUpdatingAll) return;
  const seen = useApp
    .getState()
    .tasks.filter((task) => isBehind(task) && (!repository || task.repository === repository));
  if (seen.length === 0) return showPassingNote({ key: ALL, text: 'No task is behind its base.' });
  isUpdatingAll = true;
  let lines: NonNullable<TaskNote['lines']> = [];
  let updated = 0;
  for (const [at, { id: key, title, latest }] of seen.entries()) {
    showNote({ key: ALL, text: `Updating ${at + 1} of ${seen.length}: “${title}”…` });
    // An agent may have begun a turn, or the task have gone, while the others were updated.
    const task = useApp.getState().tasks.find(({ id }) => id === key);
    const obstacle = task && isBehind(task) ? obstacleTo(task) : 'it is no longer behind';
    const outcome = task && latest && !obstacle ? await attemptUpdate(task, latest.commit) : undefined;
    if (outcome?.isDone) updated++;
    const report = task && outcome ? reportOf(task, outcome) : { text: `“${title}” was skipped: ${obstacle}.` };
    lines = [...lines, { key, ...report }];
  }
  isUpdatingAll = false;
  const show = lines.some(({ choice, isFailure }) => choice || isFailure) ? showNote : showPassingNote;
  show({ key: ALL, text: `Updated ${updated} of ${formatCount(seen.length, 'task')}.`, lines });
}
