import type { Tab } from '@shared/app-state';
import { X } from 'lucide-react';
import { type KeyboardEvent, type MouseEvent, memo, type ReactElement, useEffect, useRef } from 'react';
import { useApp } from '../base/app-store';
import { keysOf, runCommand } from '../base/commands';
import { dragging, useDragged } from '../base/dragging';
import { act } from '../base/failures';
import { openPreview } from '../base/previews';
import { activateTab } from '../base/view';
import { Guard } from '../ui/Guard';
import { type MenuAction, RightClickMenu } from '../ui/RightClickMenu';
import { labelOf } from '../ui/StateMark';
import { BrokenTab } from './BrokenTab';
import { showBeside } from './split-actions';
import { ChipContents, RowContents } from './TabContents';
import { closeTab, renameTab, reviewChanges, switchTab } from './tab-actions';
import { useDropSide } from './use-drop-side';

interface Props {
  tab: Tab;
  isActive: boolean;
  nextId?: string;
  /** The tab's row in the sidebar. Without one it is in the row of tabs. */
  row?: number;
}

function actionsFor(tab: Tab, isShown: boolean): MenuAction[] {
  const { id, ports, hasTurns, state } = tab;
  return [
    { label: 'Rename…', run: () => renameTab(tab) },
    { label: 'Review changes', hint: keysOf('review'), run: () => reviewChanges(tab) },
    ...(isShown ? [] : [{ label: 'Show beside the one in front', run: () => showBeside(id) }]),
    ...ports.map((port) => ({ label: `Preview localhost:${port}`, run: () => openPreview(id, String(port)) })),
    ...(hasTurns && state === 'idle' ? [{ label: 'Put to sleep', run: () => act('sessions.sleep', { id }) }] : []),
    { label: 'Close tab', hint: keysOf('close-tab'), run: () => closeTab(tab) },
  ];
}

function WholeTab({ tab, isActive, nextId, row }: Props): ReactElement {
  const element = useRef<HTMLDivElement>(null);
  const isInSplit = useApp(({ splits, activeId = '' }) =>
    splits.some(({ ids }) => ids.includes(tab.id) && ids.includes(activeId)),
  );
  useEffect(() => {
    if (!isActive) return;
    element.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    if (document.activeElement?.matches('[role="tab"]:focus-visible')) element.current?.focus();
  }, [isActive]);
  const draggedSibling = (): Tab | undefined =>
    useApp
      .getState()
      .tabs.find(({ id, workspace }) => id === useDragged.getState().sessionId && workspace === tab.workspace);
  const takesDrops = useDropSide(
    row !== undefined,
    () => draggedSibling() !== undefined,
    (side) => act('sessions.move', { id: draggedSibling()?.id ?? '', beforeId: side === 'before' ? tab.id : nextId }),
  );

  const show = (): void => {
    activateTab(tab.id);
    runCommand('focus-terminal');
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const actions: Record<string, () => void> = {
      ArrowLeft: () => switchTab(-1),
      ArrowUp: () => switchTab(-1),
      ArrowRight: () => switchTab(1),
      ArrowDown: () => switchTab(1),
      F2: () => renameTab(tab),
      Delete: () => closeTab(tab),
    };
    const action = element.current === event.target && actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  };
  const onClose = (event: MouseEvent): void => {
    event.stopPropagation();
    closeTab(tab);
  };
  const doing = tab.unreachable ?? tab.detail ?? tab.activity ?? labelOf(tab.state);
  return (
    <RightClickMenu actions={actionsFor(tab, isActive || isInSplit)}>
      <div
        ref={element}
        className={row ? 'tab session-row' : 'tab chip'}
        style={{ gridRow: row }}
        role="tab"
        aria-selected={isActive}
        tabIndex={isActive ? 0 : -1}
        title={[tab.title, `${tab.agentName} · ${doing}`, tab.dir].join('\n')}
        data-session={tab.id}
        data-is-in-split={isInSplit}
        onClick={show}
        onDoubleClick={() => renameTab(tab)}
        onAuxClick={(event) => event.button === 1 && onClose(event)}
        onKeyDown={onKeyDown}
        onKeyUp={({ key }) => key === 'Enter' && show()}
        {...dragging({ sessionId: tab.id })}
        {...takesDrops}
      >
        {row ? <RowContents tab={tab} /> : <ChipContents tab={tab} />}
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
