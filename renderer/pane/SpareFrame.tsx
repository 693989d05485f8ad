import type { Tab } from '@shared/app-state';
import { useEffect } from 'react';
import { activeTab, useApp } from '../base/app-store';
import { renewSpare } from './spare';

function isAgentAtWork(tab: Tab | undefined): boolean {
  return tab?.state === 'working' && tab.agent !== 'shell' && !tab.commandLine;
}

/** Holds a frame ready for the next page, from when one is likely. As a hook it would render its whole parent again. */
export function SpareFrame(): null {
  const isWorking = useApp((state) => isAgentAtWork(activeTab(state)));
  useEffect(() => {
    if (isWorking) renewSpare();
  }, [isWorking]);
  return null;
}
