import type { Tab } from '@shared/app-state';
import { isAgentTab } from '@shared/session';
import { type ReactElement, useEffect } from 'react';
import { activeTab, useApp } from '../base/app-store';
import { renewSpare, useSpare } from './spare';

function isAgentAtWork(tab: Tab | undefined): boolean {
  return tab?.state === 'working' && isAgentTab(tab);
}

/** A hidden frame that starts the next page's process ahead of time, once a page is likely. */
export function SpareFrame(): ReactElement | null {
  const url = useSpare((spare) => spare.url);
  const isWorking = useApp((state) => isAgentAtWork(activeTab(state)));
  useEffect(() => {
    if (isWorking) renewSpare();
  }, [isWorking]);
  if (!url) return null;
  return <iframe key={url} className="spare-frame" title="Spare" src={url} sandbox="allow-scripts" inert />;
}
