import type { Tab } from '@shared/app-state';
import type { TaskView } from '@shared/task';
import { canUpdate } from '@shared/task-steps';
import type { ReactElement } from 'react';
import { taskAt, useApp } from '../base/app-store';
import { runCommand } from '../base/commands';
import { useUnderWay } from '../base/under-way';
import { formatCount } from '../ui/format';
import { useHasStood } from '../ui/use-steady';

function Offer({ task: { dir, behind, latest } }: { task: TaskView }): ReactElement {
  // It comes when a fetch or a turn ends, and its commit changes with the next fetch.
  const isSteady = useHasStood(`${dir} ${latest?.commit}`, false);
  return (
    <button
      type="button"
      className="chip"
      aria-label="Update"
      aria-disabled={!isSteady}
      title={`${formatCount(behind, 'commit')} behind ${latest?.name}`}
      onClick={() => isSteady && runCommand('update', dir)}
    >
      Update <span className="count">{behind}</span>
    </button>
  );
}

/** For the task that a session belongs to, while that is behind its base and no agent is busy there. */
export function UpdateButton({ tab }: { tab: Tab }): ReactElement | null {
  const task = useApp((state) => taskAt(state, tab.task));
  const doing = useUnderWay((all) => all[task?.id ?? '']);
  if (doing) return <span className="chip">{doing}…</span>;
  return task && canUpdate(task) && !tab.unreachable ? <Offer task={task} /> : null;
}
