import type { Tab } from '@shared/app-state';
import { shortcutOf } from '@shared/commands';
import { X } from 'lucide-react';
import {
  type DragEvent,
  type KeyboardEvent,
  type MouseEvent,
  memo,
  type ReactElement,
  useEffect,
  useRef,
  useState,
} from 'react';
import { isMac } from '../base/bridge';
import { runCommand } from '../base/commands';
import { act } from '../base/failures';
import { activateTab } from '../base/view';
import { RightClickMenu } from '../ui/RightClickMenu';
import { labelOf, markOf, StateMark } from '../ui/StateMark';
import { openPort } from './ports';
import { closeTab, renameTab, reviewChanges, switchTab } from './tab-actions';

/** More would crowd out the title. The tab's menu lists them all. */
const PORTS_SHOWN = 3;
const DRAG_TYPE = 'application/x-recto-tab';

function sideOf({ clientX, currentTarget }: DragEvent): 'before' | 'after' {
  const { left, width } = currentTarget.getBoundingClientRect();
  return clientX < left + width / 2 ? 'before' : 'after';
}

export const SessionTab = memo(function SessionTab({
  tab,
  isActive,
  nextId,
}: {
  tab: Tab;
  isActive: boolean;
  nextId?: string;
}): ReactElement {
  const element = useRef<HTMLDivElement>(null);
  const [dropSide, setDropSide] = useState<string>();
  useEffect(() => {
    if (!isActive) return;
    element.current?.scrollIntoView({ inline: 'nearest' });
    if (document.activeElement?.matches('[role="tab"]:focus-visible')) element.current?.focus();
  }, [isActive]);

  const show = (): void => {
    activateTab(tab.id);
    runCommand('focus-terminal');
  };
  const onKeyDown = ({ key }: KeyboardEvent): void => {
    const actions: Record<string, () => void> = {
      ArrowLeft: () => switchTab(-1),
      ArrowRight: () => switchTab(1),
      F2: () => renameTab(tab),
      Delete: () => closeTab(tab),
    };
    actions[key]?.();
  };
  const onClose = (event: MouseEvent): void => {
    event.stopPropagation();
    closeTab(tab);
  };
  const onDragOver = (event: DragEvent): void => {
    if (!event.dataTransfer.types.includes(DRAG_TYPE)) return;
    event.preventDefault();
    setDropSide(sideOf(event));
  };
  const onDrop = (event: DragEvent): void => {
    setDropSide(undefined);
    const id = event.dataTransfer.getData(DRAG_TYPE);
    if (id) act('sessions.move', { id, beforeId: sideOf(event) === 'before' ? tab.id : nextId });
  };
  const actions = [
    { label: 'Rename…', run: () => renameTab(tab) },
    { label: 'Review changes', hint: shortcutOf('review', isMac), run: () => reviewChanges(tab) },
    ...tab.ports.map((port) => ({ label: `Open localhost:${port}`, run: () => openPort(port) })),
    { label: 'Close tab', hint: shortcutOf('close-tab', isMac), run: () => closeTab(tab) },
  ];
  return (
    <RightClickMenu actions={actions}>
      <div
        ref={element}
        className="chip tab"
        role="tab"
        aria-selected={isActive}
        tabIndex={isActive ? 0 : -1}
        title={[tab.title, `${tab.agentName} · ${tab.unreachable ?? tab.detail ?? labelOf(tab.state)}`, tab.dir].join(
          '\n',
        )}
        data-drop={dropSide}
        draggable
        onClick={show}
        onDoubleClick={() => renameTab(tab)}
        onAuxClick={(event) => event.button === 1 && onClose(event)}
        onKeyDown={onKeyDown}
        onKeyUp={({ key }) => key === 'Enter' && show()}
        onDragStart={({ dataTransfer }) => dataTransfer.setData(DRAG_TYPE, tab.id)}
        onDragOver={onDragOver}
        onDragLeave={() => setDropSide(undefined)}
        onDrop={onDrop}
      >
        <StateMark state={markOf(tab)} />
        <span className="tab-label">
          <span className="clip">{tab.title}</span>
          {!tab.commandLine && <span className="dim">{tab.agent}</span>}
        </span>
        {tab.ports.slice(0, PORTS_SHOWN).map((port) => (
          // biome-ignore lint/a11y: a tab can hold no control. The keyboard has "Open a port in the browser".
          <span key={port} className="link tab-port" title={`Open localhost:${port}`} onClick={() => openPort(port)}>
            :{port}
          </span>
        ))}
        {tab.unreadPages > 0 && <span className="count">{tab.unreadPages}</span>}
        <X size={16} className="tab-close" aria-hidden onClick={onClose} />
      </div>
    </RightClickMenu>
  );
});
