import type { Tab } from '@shared/app-state';
import { type ReactElement, useEffect } from 'react';
import { activeTab, useApp } from '../app/app-store';
import { renewSpare, useSpareUrl } from './spare';

function isAgentAtWork(tab: Tab | undefined): boolean {
  return tab?.state === 'working' && tab.agent !== 'shell' && !tab.commandLine;
}

/** Holds a process ready for the next page, from when one is likely. */
export function SpareFrame(): ReactElement | null {
  const url = useSpareUrl();
  const isWorking = useApp((state) => isAgentAtWork(activeTab(state)));
  useEffect(() => {
    if (isWorking) renewSpare();
  }, [isWorking]);
  if (!url) return null;
  return <iframe key={url} className="spare-frame" title="Spare" src={url} sandbox="allow-scripts" inert />;
}
