import type { TaskView } from '@shared/task';
import { isBehind, type Step } from '@shared/task-steps';
import { runCommand } from '../base/commands';
import type { MenuAction } from '../ui/RightClickMenu';
import { archiveTask, bringBack } from './archiving';
import { answerTask, openTask, reviewTask } from './opening';
import { updateTask } from './updating';
import { startNow } from './waiting';

export const STEP_ACTIONS: Record<Step['kind'], (task: TaskView) => unknown> = {
  answer: answerTask,
  inspect: openTask,
  resume: openTask,
  'start-now': startNow,
  check: ({ dir }) => runCommand('check', dir),
  'send-failures': ({ dir }) => runCommand('send-failures', dir),
  'send-forge-failures': ({ dir }) => runCommand('send-forge-failures', dir),
  review: reviewTask,
  update: updateTask,
  land: ({ dir }) => runCommand('land', dir),
  archive: archiveTask,
  'bring-back': bringBack,
};

/** All that can be done with a task now. Each one's `hint` is its key in the Tasks view. */
export function actionsFor(task: TaskView): MenuAction[] {
  const { stage, leadId, files, isLanded, group } = task;
  const offer = (isOffered: boolean, label: string, hint: string, run: (task: TaskView) => unknown): MenuAction[] =>
    isOffered ? [{ label, hint, run: () => void run(task) }] : [];
  if (stage === 'archived') return offer(true, 'Bring back', 'Enter', bringBack);
  if (task.wait)
    return [
      ...offer(true, 'Show its prompt', 'Enter', openTask),
      ...offer(true, 'Start now', 'S', startNow),
      ...offer(true, 'Archive', 'A', archiveTask),
    ];
  return [
    ...offer(true, leadId ? 'Go to its conversation' : 'Resume its conversation', 'Enter', openTask),
    ...offer(files > 0, 'Review changes', 'R', reviewTask),
    ...offer(isBehind(task), 'Update', 'U', updateTask),
    ...offer(true, 'Check…', 'T', STEP_ACTIONS.check),
    ...offer(!isLanded, 'Land…', 'L', STEP_ACTIONS.land),
    ...offer(group !== undefined, 'Compare attempts', 'C', () => runCommand('compare-attempts', group)),
    ...offer(true, 'Archive', 'A', archiveTask),
  ];
}
