import './terminal.css';
import type { Tab } from '@shared/app-state';
import { type ReactElement, useLayoutEffect, useRef } from 'react';
import { SessionBanner } from './SessionBanner';
import { viewOf } from './terminal-views';

export function TerminalRegion({ tab }: { tab: Tab }): ReactElement {
  const container = useRef<HTMLDivElement>(null);
  const { terminalId } = tab;
  useLayoutEffect(() => {
    if (!terminalId || !container.current) return;
    const view = viewOf(terminalId);
    view.show(container.current);
    view.terminal.focus();
    return () => view.hide();
  }, [terminalId]);

  return (
    <section className="terminal-region" aria-label="Terminal">
      <div className="terminal-container" ref={container} />
      <SessionBanner tab={tab} />
    </section>
  );
}
