import type { TaskView } from '@shared/task';
import { speakerOf } from '@shared/task-steps';
import { useApp } from '../base/app-store';
import { bridge, request } from '../base/bridge';
import { runCommand } from '../base/commands';
import { showFailure } from '../base/failures';
import { whileUnderWay } from '../base/under-way';
import { activateTab, showView } from '../base/view';

/** A tab that takes longer than this to come to the front has closed again, or the user has gone elsewhere. */
const ARRIVAL_MS = 5000;

/**
 * Gives the lead's id once it is in front. The reply, the request to show the tab and the state that has it come in any order,
 * and the request would close a view that was opened before it.
 */
async function resume({ dir }: TaskView): Promise<string | undefined> {
  const invited = new Set<string | undefined>();
  let look = (): void => {};
  const stops = [bridge.on('show', ({ id }) => invited.add(id) && look()), useApp.subscribe(() => look())];
  try {
    const { id } = await request('tasks.open', { dir });
    return await new Promise((resolve) => {
      look = () => void (invited.has(id) && useApp.getState().activeId === id && resolve(id));
      look();
      setTimeout(() => resolve(undefined), ARRIVAL_MS);
    });
  } finally {
    for (const stop of stops) stop();
  }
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
  const id = task.leadId ?? task.sessions[0];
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
