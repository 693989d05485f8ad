import { letterOf } from '@shared/key-press';
import { Stage, type TaskView } from '@shared/task';
import { STAGE_NAMES } from '@shared/task-steps';
import {
  type KeyboardEvent,
  type MouseEvent,
  type ReactElement,
  useDeferredValue,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import { Guard } from '../ui/Guard';
import { type MenuAction, RightClickMenu } from '../ui/RightClickMenu';
import { itemAfterKey } from '../ui/RowList';
import { STEADY_MS, useMarkMoved } from '../ui/use-steady';
import { useBoard } from './board-store';
import { rowIdOf, TaskRow } from './TaskRow';
import { actionsFor } from './task-actions';

const FIRST_ROWS = 30;
const ARROWS: Record<string, string | undefined> = { J: 'ArrowDown', K: 'ArrowUp' };

/**
 * The selection follows its task from stage to stage. When the task leaves the list, it passes to the one that takes
 * its place, and `wasJustPassed` holds for a moment: a key on its way was meant for the one that left.
 */
function useSelection(listed: TaskView[]): { selected?: TaskView; wasJustPassed(): boolean } {
  const selectedId = useBoard((board) => board.selectedId);
  const last = useRef<{ at: number; passedAt: number }>({ at: -1, passedAt: Number.NEGATIVE_INFINITY });
  const own = listed.find(({ id }) => id === selectedId);
  const selected = own ?? listed[Math.max(0, Math.min(last.current.at, listed.length - 1))];
  useLayoutEffect(() => {
    if (!own && last.current.at >= 0) last.current.passedAt = performance.now();
    if (!selected) return;
    last.current.at = listed.indexOf(selected);
    if (!own) useBoard.setState({ selectedId: selected.id });
  });
  return { selected, wasJustPassed: () => performance.now() - last.current.passedAt < STEADY_MS };
}

/** One flat list, so that a row which changes its stage is moved and not made anew. */
export function TaskList({ label, tasks }: { label: string; tasks: TaskView[] }): ReactElement {
  const [table, body] = [useRef<HTMLTableElement>(null), useRef<HTMLTableSectionElement>(null)];
  const [expected] = useState(() => new Set(tasks.map(({ id }) => id)));
  // As they were when the menu opened, so that none changes under the pointer.
  const [menuActions, setMenuActions] = useState<MenuAction[]>([]);
  const listed = Stage.options.flatMap((stage) => tasks.filter((task) => task.stage === stage));
  const { selected, wasJustPassed } = useSelection(listed);
  // What is out of sight follows the first frame, so that a long list opens as quickly as a short one.
  const rowsBelow = useDeferredValue(Number.POSITIVE_INFINITY, FIRST_ROWS);
  const drawn = listed.slice(0, listed.indexOf(selected as TaskView) + rowsBelow);
  const selectedRowId = selected && rowIdOf(selected.id);
  const selectedRow = (): HTMLElement | null => document.getElementById(selectedRowId ?? '');
  const takeKeyboard = (): void => table.current?.focus({ preventScroll: true });
  useMarkMoved(body);
  useLayoutEffect(() => table.current?.focus({ preventScroll: true }), []);
  useEffect(() => document.getElementById(selectedRowId ?? '')?.scrollIntoView({ block: 'nearest' }), [selectedRowId]);

  const taskUnder = ({ target }: MouseEvent): TaskView | undefined =>
    listed.find(({ id }) => id === (target as Element).closest<HTMLElement>('[data-task]')?.dataset.task);
  const onMouseDown = (event: MouseEvent): void => {
    // A button that took the keyboard would lose it when its step is done.
    event.preventDefault();
    takeKeyboard();
    useBoard.setState({ selectedId: (taskUnder(event) ?? selected)?.id });
  };
  const onContextMenu = (event: MouseEvent): void => {
    const task = event.target === table.current ? selected : taskUnder(event);
    if (task) setMenuActions(actionsFor(task));
    else event.preventDefault();
  };
  const actionOf = (key: string): (() => void) | undefined => {
    const button = { ' ': '[data-step]', '.': '[data-menu]' }[key];
    if (button) return () => selectedRow()?.querySelector<HTMLElement>(button)?.click();
    return selected && actionsFor(selected).find(({ hint }) => hint === key)?.run;
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const key = (event.key !== '.' && letterOf(event.nativeEvent)) || event.key;
    const next = itemAfterKey(listed, selected, ARROWS[key] ?? key);
    const action = actionOf(key);
    if (!next && !action) return;
    event.preventDefault();
    if (next) useBoard.setState({ selectedId: next.id });
    else if (!event.repeat && !wasJustPassed()) action?.();
  };
  return (
    <RightClickMenu actions={menuActions} onClosed={() => document.activeElement === document.body && takeKeyboard()}>
      <table
        ref={table}
        className="task-list"
        // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: a table whose rows are selected is a grid.
        role="grid"
        aria-label={label}
        aria-activedescendant={selectedRowId}
        tabIndex={0}
        onMouseDown={onMouseDown}
        onContextMenu={onContextMenu}
        onKeyDown={onKeyDown}
      >
        <tbody ref={body}>
          {drawn.flatMap((task, at) => [
            task.stage !== listed[at - 1]?.stage && task.stage !== 'archived' && (
              <tr key={task.stage} className="task-stage" data-stage={task.stage}>
                <th colSpan={6}>{STAGE_NAMES[task.stage]}</th>
              </tr>
            ),
            <Guard key={`task ${task.id}`} name="This task" shows={task}>
              <TaskRow task={task} isSelected={task === selected} isExpected={expected.has(task.id)} />
            </Guard>,
          ])}
        </tbody>
      </table>
    </RightClickMenu>
  );
}
