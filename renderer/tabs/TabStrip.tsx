import type { Tab } from '@shared/app-state';
import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { useApp, workspaceTabs } from '../app/app-store';
import { act } from '../app/failures';
import { StateMark } from './StateMark';

function SessionTab({ tab, isActive }: { tab: Tab; isActive: boolean }): ReactElement {
  const activate = (): void => act('sessions.activate', { id: tab.id });
  return (
    <div
      className="chip tab"
      role="tab"
      aria-selected={isActive}
      tabIndex={0}
      onClick={activate}
      onKeyDown={({ key }) => key === 'Enter' && activate()}
    >
      <StateMark state={tab.state} />
      <span className="clip">{tab.title}</span>
      <span className="dim tab-agent">{tab.agent}</span>
      {tab.unreadPages > 0 && <span className="count">{tab.unreadPages}</span>}
      <X
        size={16}
        className="tab-close"
        aria-hidden
        onClick={(event) => {
          event.stopPropagation();
          act('sessions.close', { id: tab.id });
        }}
      />
    </div>
  );
}

export function TabStrip(): ReactElement {
  const tabs = useApp(useShallow(workspaceTabs));
  const activeId = useApp((state) => state.activeId);
  return (
    <div className="tab-strip" role="tablist" aria-label="Sessions">
      {tabs.map((tab) => (
        <SessionTab key={tab.id} tab={tab} isActive={tab.id === activeId} />
      ))}
    </div>
  );
}
