import { Guard } from '../ui/Guard';
import './tabs.css';
import { ChevronsRight } from 'lucide-react';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { useApp } from '../base/app-store';
import { rowsIn, tabsOf } from '../base/session-rows';
import { activateTab } from '../base/view';
import { IconButton } from '../ui/IconButton';
import { Menu, MenuItem } from '../ui/Menu';
import { markOf, StateMark } from '../ui/StateMark';
import { useKeepInView } from '../ui/use-keep-in-view';
import { SessionTab } from './SessionTab';

export function TabStrip(): ReactElement {
  const rows = rowsIn(
    useApp(useShallow(({ tabs, tasks }) => ({ tabs, tasks }))),
    useApp((state) => state.activeWorkspace),
  );
  const tabs = tabsOf(rows);
  const activeId = useApp((state) => state.activeId);
  const strip = useRef<HTMLDivElement>(null);
  const [overflows, setOverflows] = useState(false);
  const count = tabs.length;
  useEffect(() => {
    const element = strip.current;
    if (!element) return;
    const sizes = new ResizeObserver(() => setOverflows(count > 0 && element.scrollWidth > element.clientWidth));
    sizes.observe(element);
    return () => sizes.disconnect();
  }, [count]);
  useKeepInView(strip, '[aria-selected="true"]');

  return (
    <>
      <div
        ref={strip}
        className="tab-strip"
        role="tablist"
        aria-label="Sessions"
        onWheel={({ currentTarget, deltaY }) => currentTarget.scrollBy(deltaY, 0)}
      >
        {rows.map(
          ({ key, tab, task }) => tab && <SessionTab key={key} tab={tab} task={task} isActive={key === activeId} />,
        )}
      </div>
      {overflows && (
        <Menu trigger={<IconButton label="All tabs" icon={ChevronsRight} />}>
          {tabs.map((tab) => (
            <Guard key={tab.id} name="This tab" shows={tab}>
              <MenuItem
                before={<StateMark state={markOf(tab)} />}
                hint={tab.agent}
                onSelect={() => activateTab(tab.id)}
              >
                {tab.title}
              </MenuItem>
            </Guard>
          ))}
        </Menu>
      )}
    </>
  );
}
