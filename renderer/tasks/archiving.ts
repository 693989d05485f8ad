import { messageOf } from '@shared/errors';
import type { TaskView } from '@shared/task';
import { request } from '../base/bridge';
import { dismissNote, showNote, showPassingNote } from '../base/task-notes';
import { whileUnderWay } from '../base/under-way';
import { withoutLeavingTasks } from '../base/view';
import { confirmFirst } from '../ui/Dialog';

/** Only an error's text reaches the window. The core's messages about the tear-down itself all begin so. */
const TEARDOWN_FAILED = /^The tear-down /;

async function archive(task: TaskView, skipsTeardown: boolean): Promise<void> {
  const { id: key, dir, title } = task;
  await whileUnderWay(key, 'Archiving', async () => {
    dismissNote(key);
    try {
      await withoutLeavingTasks(() => request('tasks.archive', { dir, skipsTeardown }));
      showPassingNote({
        key,
        text: `Archived “${title}”.`,
        choice: { label: 'Undo', run: () => void bringBack(task) },
      });
    } catch (error) {
      const reason = messageOf(error);
      const goOn = { label: 'Archive without the tear-down', run: () => void archive(task, true) };
      const choice = TEARDOWN_FAILED.test(reason) ? goOn : undefined;
      showNote({ key, text: `“${title}” was not archived. ${reason}`, isFailure: true, choice });
    }
  });
}

/** All that it removes can be brought back, so it asks only before it cuts a turn short. */
export function archiveTask(task: TaskView): void {
  const run = (): void => void archive(task, false);
  const text = 'It is still at work. Archiving stops its sessions, and keeps its files as they are then.';
  if (task.isBusy) confirmFirst(`Archive “${task.title}”?`, text, { label: 'Archive', run });
  else run();
}

/** Its conversation is resumed too. */
export async function bringBack({ id: key, repository, title }: TaskView): Promise<void> {
  dismissNote(key);
  try {
    await whileUnderWay(key, 'Bringing back', () => request('tasks.bringBack', { dir: repository, taskId: key }));
  } catch (error) {
    showNote({ key, text: `Bringing back “${title}” failed. ${messageOf(error)}`, isFailure: true });
  }
}
