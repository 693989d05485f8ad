import type { Tab } from '@shared/app-state';
import type { TaskView } from '@shared/task';
import { X } from 'lucide-react';
import {
  type CSSProperties,
  type KeyboardEvent,
  type MouseEvent,
  memo,
  type ReactElement,
  useEffect,
  useRef,
} from 'react';
import { useApp } from '../base/app-store';
import { keysOf, runCommand } from '../base/commands';
import { dragging, useDragged } from '../base/dragging';
import { act } from '../base/failures';
import { openPreview } from '../base/previews';
import { activateTab } from '../base/view';
import { formatMemory, joinFacts } from '../ui/format';
import { Guard } from '../ui/Guard';
import { type MenuAction, RightClickMenu } from '../ui/RightClickMenu';
import { labelOf } from '../ui/StateMark';
import { BrokenTab } from './BrokenTab';
import { canMoveBeside, moveBeside } from './moving';
import { stepFrom } from './row-keys';
import { showBeside } from './split-actions';
import { ChipContents, NestedContents, RowContents } from './TabContents';
import { describeTask, TaskContents, taskActionsFor } from './TaskContents';
import { closeTab, renameTab, reviewChanges } from './tab-actions';
import { useDropSide } from './use-drop-side';

interface Props {
  tab: Tab;
  isActive: boolean;
  /** The task whose row this is, if the session is its lead. */
  task?: TaskView;
  /** How many rows it is nested in. */
  depth?: number;
  /** The tab's row in the sidebar. Without one it is in the row of tabs. */
  row?: number;
}

/** Any deeper, and no room would be left for a title. */
const DEEPEST_INDENT = 3;

function actionsFor(tab: Tab, task: TaskView | undefined, isShown: boolean): MenuAction[] {
  const { id, ports, hasTurns, state } = tab;
  return [
    { label: 'Rename…', run: () => renameTab(tab) },
    { label: 'Review changes', hint: keysOf('review'), run: () => reviewChanges(tab) },
    ...(isShown ? [] : [{ label: 'Show beside the one in front', run: () => showBeside(id) }]),
    ...ports.map((port) => ({ label: `Preview localhost:${port}`, run: () => openPreview(id, String(port)) })),
    ...(hasTurns && state === 'idle' ? [{ label: 'Put to sleep', run: () => act('sessions.sleep', { id }) }] : []),
    ...(task ? taskActionsFor(task) : []),
    { label: 'Close tab', hint: keysOf('close-tab'), run: () => closeTab(tab) },
  ];
}

function Contents({ tab, task, depth, row }: Props): ReactElement {
  if (!row) return <ChipContents tab={tab} title={(task ?? tab).title} />;
  if (task) return <TaskContents task={task} lead={tab} />;
  return depth ? <NestedContents tab={tab} /> : <RowContents tab={tab} />;
}

function WholeTab(props: Props): ReactElement {
  const { tab, task, isActive, depth = 0, row } = props;
  const element = useRef<HTMLDivElement>(null);
  const isInSplit = useApp(({ splits, activeId = '' }) =>
    splits.some(({ ids }) => ids.includes(tab.id) && ids.includes(activeId)),
  );
  useEffect(() => {
    if (!isActive) return;
    element.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    if (document.activeElement?.matches('[role="tab"]:focus-visible')) element.current?.focus();
  }, [isActive]);
  const takesDrops = useDropSide(
    row !== undefined,
    () => canMoveBeside(useDragged.getState().sessionId, tab.id),
    (side) => void moveBeside(useDragged.getState().sessionId, tab.id, side),
  );

  const show = (): void => {
    activateTab(tab.id);
    runCommand('focus-terminal');
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.target !== element.current) return;
    if (event.key === 'F2') renameTab(tab);
    else if (event.key === 'Delete') closeTab(tab);
    else if (!stepFrom(element.current, event.key)) return;
    event.preventDefault();
  };
  const onClose = (event: MouseEvent): void => {
    event.stopPropagation();
    closeTab(tab);
  };
  const doing = tab.unreachable ?? tab.detail ?? tab.activity ?? labelOf(tab.state);
  const session = joinFacts(tab.agentName, doing, tab.memoryBytes !== null && formatMemory(tab.memoryBytes));
  return (
    <RightClickMenu actions={actionsFor(tab, task, isActive || isInSplit)}>
      <div
        ref={element}
        className={row ? 'tab session-row' : 'tab chip'}
        style={{ gridRow: row, '--depth': Math.min(depth, DEEPEST_INDENT) } as CSSProperties}
        role="tab"
        aria-selected={isActive}
        tabIndex={isActive ? 0 : -1}
        title={[(task ?? tab).title, session, ...(task ? describeTask(task) : []), tab.dir].join('\n')}
        data-session={tab.id}
        data-is-nested={depth > 0}
        data-is-task={task !== undefined}
        data-is-in-split={isInSplit}
        onClick={show}
        onDoubleClick={() => renameTab(tab)}
        onAuxClick={(event) => event.button === 1 && onClose(event)}
        onKeyDown={onKeyDown}
        onKeyUp={({ key }) => key === 'Enter' && show()}
        {...dragging({ sessionId: tab.id })}
        {...takesDrops}
      >
        <Contents {...props} />
        <X size={16} className="tab-close" aria-hidden onClick={onClose} />
      </div>
    </RightClickMenu>
  );
}

export const SessionTab = memo(function SessionTab(props: Props): ReactElement {
  const { tab, isActive, row } = props;
  return (
    <Guard
      name="This tab"
      shows={tab}
      fallback={(fault) => <BrokenTab id={tab.id} isActive={isActive} row={row} fault={fault} />}
    >
      <WholeTab {...props} />
    </Guard>
  );
});
