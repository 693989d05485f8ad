import { splitPlace } from '@shared/places';
import type { TaskView } from '@shared/task';
import { isBehind, nextStep, speakerOf, stageDetail } from '@shared/task-steps';
import { memo, type ReactElement } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { absenceOf, useApp } from '../base/app-store';
import { runCommand } from '../base/commands';
import { useUnderWay } from '../base/under-way';
import { Button } from '../ui/Button';
import { formatCount, lastSegment } from '../ui/format';
import { useHasStood } from '../ui/use-steady';
import { openTask } from './opening';
import { TaskRemarks } from './TaskRemarks';
import { STEP_ACTIONS } from './task-actions';

interface Props {
  task: TaskView;
  isSelected: boolean;
  /** The row was there when the list was first shown, so its step cannot have come under a click. */
  isExpected: boolean;
}

export function rowIdOf(taskId: string): string {
  return `task-${taskId}`;
}

/** Opens the list's menu at this element, as a right click there would. */
function openMenuAt(element: Element): void {
  const { left: clientX, bottom: clientY } = element.getBoundingClientRect();
  element.dispatchEvent(new MouseEvent('contextmenu', { bubbles: true, cancelable: true, clientX, clientY }));
}

/** It has no tab stop: the list holds the keyboard, so that a row can move or go without taking that along. */
export const TaskRow = memo(function TaskRow({ task, isSelected, isExpected }: Props): ReactElement {
  const { id, title, stage, host, branch, base, added, removed, latest, group } = task;
  const doing = useUnderWay((all) => all[id]);
  // Only words are taken from the state, so that the row is not drawn again for each figure that its session reports.
  const { absence, detail, kind, label, repository } = useApp(
    useShallow((state) => {
      const speaker = speakerOf(task, state.tabs);
      return {
        ...nextStep(task, speaker),
        absence: absenceOf(state, task),
        detail: stageDetail(task, speaker),
        repository: state.repositories.find(({ dir }) => dir === task.repository)?.name,
      };
    }),
  );
  const step = !absence && !doing && kind && label ? { kind, label } : undefined;
  const isSteady = useHasStood(`${step?.kind} ${kind === 'update' && latest?.commit}`, isExpected);
  const isArchived = stage === 'archived';
  return (
    <tr id={rowIdOf(id)} className="task-row" aria-selected={isSelected} data-task={id} data-is-away={Boolean(absence)}>
      <td className="row" title={`${title}\n${branch}, from ${base}\n${task.dir}`}>
        <span className="clip">
          {/* biome-ignore lint/a11y: the list takes Enter for this. */}
          <span
            className={isArchived ? '' : 'task-title'}
            data-is-news={stage === 'needs-you' || stage === 'to-review'}
            onClick={() => isArchived || void openTask(task)}
          >
            {title}
          </span>
        </span>{' '}
        <span className="task-repository clip dim">
          {repository ?? lastSegment(splitPlace(task.repository).path)}
          {host && ` on ${host}`}
        </span>
      </td>
      <td className="clip dim">{task.agent}</td>
      <td className="clip dim">{added + removed > 0 && `+${added} −${removed}`}</td>
      <td className="clip dim" title={latest && `${formatCount(task.behind, 'commit')} behind ${latest.name}`}>
        {isBehind(task) && `${task.behind} behind`}
      </td>
      <td className="clip dim">
        {absence ? <span className="bad">{absence}</span> : <TaskRemarks task={task} detail={detail} />}
      </td>
      <td className="task-step row">
        {group && !isArchived && !absence && (
          <Button
            kind="link"
            label="Compare"
            aria-label="Compare attempts"
            tabIndex={-1}
            onClick={() => runCommand('compare-attempts', group)}
          />
        )}
        {doing && <span className="dim">{doing}…</span>}
        {step && (
          <Button
            label={step.label}
            tabIndex={-1}
            data-step
            aria-disabled={!isSteady}
            onClick={() => isSteady && void STEP_ACTIONS[step.kind](task)}
          />
        )}
        <button
          type="button"
          className="chip icon"
          aria-label={`More for ${title}`}
          tabIndex={-1}
          data-menu
          onClick={({ currentTarget }) => openMenuAt(currentTarget)}
        >
          ···
        </button>
      </td>
    </tr>
  );
});
