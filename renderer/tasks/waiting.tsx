import './tasks.css';
import { nameWithAccount } from '@shared/accounts';
import type { TaskView } from '@shared/task';
import { waitWords } from '@shared/task-wait';
import { mayAsk, request } from '../base/bridge';
import { runCommand } from '../base/commands';
import { showFailure } from '../base/failures';
import { whileUnderWay } from '../base/under-way';
import { withoutLeavingTasks } from '../base/view';
import { Dialog, DialogButtons, showDialog } from '../ui/Dialog';

export function startNow({ id, dir }: TaskView): Promise<void> {
  return whileUnderWay(id, 'Starting', () => withoutLeavingTasks(() => request('tasks.startNow', { dir }))).catch(
    showFailure,
  );
}

/** A click on its row must not start it. */
export function showWaitingTask(task: TaskView): void {
  const { title, dir, wait, problem, agent } = task;
  if (!wait) return;
  const choices = [
    { label: 'Archive', run: () => runCommand('archive-task', dir) },
    { label: 'Start now', run: () => void startNow(task) },
  ];
  showDialog(
    <Dialog title={title}>
      <p className={problem ? 'warn selectable' : 'dim'}>{problem ?? `${waitWords(wait)}.`}</p>
      {agent && <p className="dim">For {nameWithAccount(agent, wait.account)}:</p>}
      <p className="waiting-prompt selectable">{wait.prompt}</p>
      <DialogButtons choices={mayAsk('tasks.startNow') ? choices : []} />
    </Dialog>,
  );
}
