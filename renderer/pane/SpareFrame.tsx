import { type ReactElement, useEffect } from 'react';
import { activeTab, useApp } from '../app/app-store';
import { renewSpare, useSpareUrl } from './spare';

/** Holds a process ready for the next page, from when one is likely. */
export function SpareFrame(): ReactElement | null {
  const url = useSpareUrl();
  const isWorking = useApp((state) => activeTab(state)?.state === 'working');
  useEffect(() => {
    if (isWorking) renewSpare();
  }, [isWorking]);
  if (!url) return null;
  return <iframe key={url} className="spare-frame" title="Spare" src={url} sandbox="allow-scripts" inert />;
}
