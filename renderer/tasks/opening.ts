import type { TaskView } from '@shared/task';
import { speakerOf } from '@shared/task-steps';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { runCommand } from '../base/commands';
import { showFailure } from '../base/failures';
import { whileUnderWay } from '../base/under-way';
import { activateTab, showView } from '../base/view';

/** A tab that takes longer than this to be in the state has closed again. */
const ARRIVAL_MS = 5000;

/** Gives the lead's id once the window has its tab, which may be after the reply. */
async function resume({ dir }: TaskView): Promise<string | undefined> {
  const { id } = await request('tasks.open', { dir });
  return new Promise((resolve) => {
    const end = (found?: string): void => {
      stop();
      resolve(found);
    };
    const look = (): void => void (useApp.getState().tabs.some((tab) => tab.id === id) && end(id));
    const stop = useApp.subscribe(look);
    setTimeout(end, ARRIVAL_MS);
    look();
  });
}

/** Goes to the task's lead, and brings its conversation back if that has ended. Gives whether that is in front. */
export async function openTask(task: TaskView): Promise<boolean> {
  const { id, leadId, stage } = task;
  const tab = useApp.getState().tabs.find((each) => each.id === leadId);
  // Starting a lead that has failed would wipe the screen that says why.
  const isShownAsItIs = tab && (tab.state !== 'exited' || tab.unreachable || stage === 'failing');
  try {
    const lead = isShownAsItIs ? leadId : await whileUnderWay(id, 'Resuming', () => resume(task));
    if (!lead) return false;
    activateTab(lead);
    runCommand('focus-terminal');
    return true;
  } catch (error) {
    showFailure(error);
    return false;
  }
}

/** Changes is a view of a tab, and any of the task's shows the same. */
export async function reviewTask(task: TaskView): Promise<void> {
  const own = useApp.getState().tabs.filter(({ id, isClosing }) => task.sessions.includes(id) && !isClosing);
  const id = task.leadId ?? own[0]?.id;
  if (id) activateTab(id);
  if (id || (await openTask(task))) showView('changes');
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
