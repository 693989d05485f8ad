import type { TaskView } from '@shared/task';
import { speakerOf } from '@shared/task-steps';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { runCommand } from '../base/commands';
import { showFailure } from '../base/failures';
import { onceShown } from '../base/new-tab';
import { showInChanges } from '../base/spot-in-changes';
import { whileUnderWay } from '../base/under-way';
import { activateTab } from '../base/view';
import { showWaitingTask } from './waiting';

/** Gives the task's lead, and brings its conversation back if that has ended. A waiting task has none, and says what it waits for. */
export async function leadOf(task: TaskView): Promise<string | undefined> {
  const { id, dir, leadId, stage } = task;
  if (task.wait) return void showWaitingTask(task);
  const tab = useApp.getState().tabs.find((each) => each.id === leadId);
  // Starting a lead that has failed would wipe the screen that says why.
  const isShownAsItIs = tab && (tab.state !== 'exited' || tab.unreachable || stage === 'failing');
  return isShownAsItIs ? leadId : whileUnderWay(id, 'Resuming', () => onceShown(request('tasks.open', { dir })));
}

/** Goes to the task's lead, and gives whether that is in front. */
export async function openTask(task: TaskView): Promise<boolean> {
  try {
    const lead = await leadOf(task);
    if (!lead) return false;
    activateTab(lead);
    runCommand('focus-terminal');
    return true;
  } catch (error) {
    showFailure(error);
    return false;
  }
}

export function reviewTask({ id, dir }: TaskView): Promise<void> {
  return whileUnderWay(id, 'Opening', () => showInChanges({ checkout: dir })).catch(showFailure);
}

/** Goes to what the task asks: its card or page, in the session that asks it. */
export function answerTask(task: TaskView): void {
  const { tabs, inbox } = useApp.getState();
  const isAsking = ({ sessionId = '', kind }: (typeof inbox)[number]): boolean =>
    task.sessions.includes(sessionId) && (kind === 'blocked' || kind === 'page');
  const item = inbox.find(isAsking);
  const sessionId = item?.sessionId ?? speakerOf(task, tabs)?.id;
  if (sessionId) runCommand('reveal', { key: item?.key ?? '', sessionId });
  else void openTask(task);
}
