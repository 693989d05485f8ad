import type { TaskView } from '@shared/task';
import { waitWords } from '@shared/task-wait';
import { type KeyboardEvent, memo, type ReactElement } from 'react';
import { runCommand } from '../base/commands';
import { RightClickMenu } from '../ui/RightClickMenu';
import { stepFrom } from './row-keys';
import { describeTask, TaskContents, taskActionsFor } from './TaskContents';

interface Props {
  task: TaskView;
  row: number;
  /** Tab reaches one of these rows, and the arrow keys the rest. */
  isTabStop: boolean;
}

/** The row of a task that has no agent's session. It is a button and not a tab, since there is no terminal to show yet. */
export const LeadlessTask = memo(function LeadlessTask({ task, row, isTabStop }: Props): ReactElement {
  const open = (): void => runCommand('open-task', task.dir);
  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    if (stepFrom(event.currentTarget, event.key)) event.preventDefault();
  };
  return (
    <RightClickMenu
      actions={[
        { label: task.wait ? 'Show its prompt' : 'Resume its conversation', run: open },
        ...taskActionsFor(task),
      ]}
    >
      <button
        type="button"
        className="tab session-row leadless"
        style={{ gridRow: row }}
        tabIndex={isTabStop ? 0 : -1}
        title={[
          task.title,
          ...describeTask(task),
          task.dir,
          task.wait ? waitWords(task.wait) : 'Click to bring its conversation back.',
        ].join('\n')}
        onClick={open}
        onKeyDown={onKeyDown}
      >
        <TaskContents task={task} />
      </button>
    </RightClickMenu>
  );
});
