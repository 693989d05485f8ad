import { messageOf } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import type { TaskView } from '@shared/task';
import type { ReactElement } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { showFailure } from '../base/failures';
import { whileUnderWay } from '../base/under-way';
import { Button } from '../ui/Button';
import { closeDialog, Dialog } from '../ui/Dialog';
import { formatCount } from '../ui/format';
import { nameOf } from './names';

/** One that cannot be archived does not hold the others back. Gives why, for each such. */
async function archiveAll(tasks: TaskView[]): Promise<string[]> {
  const problems: string[] = [];
  for (const { id, dir, branch } of tasks)
    await whileUnderWay(id, 'Archiving', () => request('tasks.archive', { dir })).catch((error: unknown) =>
      problems.push(`${branch} was not archived. ${messageOf(error)}`),
    );
  return problems;
}

interface Props {
  kept: TaskView;
  others: TaskView[];
  onCancel(): void;
}

export function KeepDialog({ kept, others, onCancel }: Props): ReactElement {
  const left = useApp(useShallow(({ tasks }) => tasks.filter(({ id }) => others.some((other) => other.id === id))));
  const archive = (): void => {
    closeDialog();
    void archiveAll(left).then((problems) => problems.length > 0 && showFailure(problems.join('\n')));
  };
  return (
    <Dialog title={`Keep ${nameOf(kept)}?`} onDismiss={onCancel}>
      <p className="dim">
        {left.length === 1 ? 'The other attempt is' : 'The other attempts are'} archived, and can be brought back for{' '}
        {LIMITS.keptDays} days, with uncommitted work, review and conversation:
      </p>
      <ul aria-label="Attempts to archive">
        {left.map((task) => (
          <li key={task.id}>
            {nameOf(task)}
            {task.isBusy && <strong> is still working, and will be stopped.</strong>}
          </li>
        ))}
      </ul>
      <footer>
        <Button label="Cancel" onClick={onCancel} />
        <Button
          kind="primary"
          label={`Archive ${formatCount(left.length, 'attempt')}`}
          // It may lie where "Keep this one" was, and a double click must not reach it.
          onClick={({ detail }) => detail < 2 && archive()}
        />
      </footer>
    </Dialog>
  );
}
