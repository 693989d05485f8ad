import './terminal.css';
import type { Tab } from '@shared/app-state';
import { shortcutOf } from '@shared/commands';
import { type ReactElement, useLayoutEffect, useRef } from 'react';
import { isMac } from '../base/bridge';
import { act } from '../base/failures';
import { RightClickMenu } from '../ui/RightClickMenu';
import { copySelection } from './copying';
import { SessionBanner } from './SessionBanner';
import { findInTerminal, TerminalFind } from './TerminalFind';
import { viewOf } from './terminal-views';

const APP_KEY = isMac ? 'Cmd' : 'Ctrl+Shift';

function Terminal({ terminalId }: { terminalId: string }): ReactElement {
  const container = useRef<HTMLDivElement>(null);
  const view = viewOf(terminalId);
  const { terminal } = view;
  useLayoutEffect(() => {
    if (container.current) view.show(container.current);
    // Taking the keyboard would stop someone who is moving along the tabs with the arrow keys.
    if (!document.activeElement?.matches('[role="tab"]:focus-visible')) view.terminal.focus();
    return () => view.hide();
  }, [view]);

  const inTerminal = (action: () => void) => (): void => {
    terminal.focus();
    action();
  };
  const actions = [
    { label: 'Copy', hint: `${APP_KEY}+C`, run: inTerminal(() => copySelection(terminal)) },
    { label: 'Paste', hint: `${APP_KEY}+V`, run: inTerminal(() => act('clipboard.paste', undefined)) },
    { label: 'Select all', run: inTerminal(() => terminal.selectAll()) },
    { label: 'Find', hint: shortcutOf('find', isMac), run: findInTerminal },
  ];
  return (
    <>
      <RightClickMenu actions={actions}>
        <div className="terminal-container" ref={container} />
      </RightClickMenu>
      <TerminalFind terminal={terminal} />
    </>
  );
}

export function TerminalRegion({ tab }: { tab: Tab }): ReactElement {
  return (
    <section className="terminal-region" aria-label="Terminal">
      {tab.terminalId && <Terminal terminalId={tab.terminalId} />}
      <SessionBanner tab={tab} />
    </section>
  );
}
