import './terminal.css';
import type { Tab } from '@shared/app-state';
import { type ReactElement, useLayoutEffect, useRef } from 'react';
import { useApp } from '../base/app-store';
import { isMac } from '../base/bridge';
import { keysOf } from '../base/commands';
import { act } from '../base/failures';
import { RightClickMenu } from '../ui/RightClickMenu';
import { copySelection } from './copying';
import { sendSelection } from './SelectionDialog';
import { SessionBanner } from './SessionBanner';
import { findInTerminal, TerminalFind } from './TerminalFind';
import { viewOf } from './terminal-views';

const APP_KEY = isMac ? 'Cmd' : 'Ctrl+Shift';

function Terminal({ tab, terminalId, isFront }: { tab: Tab; terminalId: string; isFront: boolean }): ReactElement {
  const container = useRef<HTMLDivElement>(null);
  const view = viewOf(terminalId);
  const { terminal } = view;
  useLayoutEffect(() => {
    if (container.current) view.show(container.current);
    return () => view.hide();
  }, [view]);
  useLayoutEffect(() => {
    // Taking the keyboard would stop someone who is moving along the tabs with the arrow keys, or through a split's buttons.
    const isHeld = document.activeElement?.matches(
      '[role="tab"]:focus-visible, .cell[data-is-front="true"] button:focus-visible',
    );
    if (isFront && !isHeld) view.terminal.focus();
  }, [view, isFront]);

  const inTerminal = (action: () => void) => (): void => {
    terminal.focus();
    action();
  };
  const actions = [
    { label: 'Copy', hint: `${APP_KEY}+C`, run: inTerminal(() => copySelection(terminal)) },
    { label: 'Paste', hint: `${APP_KEY}+V`, run: inTerminal(() => act('clipboard.paste', undefined)) },
    { label: 'Send to agent', hint: keysOf('send-selection'), run: () => sendSelection(tab) },
    { label: 'Select all', run: inTerminal(() => terminal.selectAll()) },
    { label: 'Find', hint: keysOf('find'), run: findInTerminal },
  ];
  return (
    <>
      <RightClickMenu actions={actions}>
        <div className="terminal-container" ref={container} />
      </RightClickMenu>
      {isFront && <TerminalFind terminal={terminal} />}
    </>
  );
}

export function TerminalRegion({ tab, isFront }: { tab: Tab; isFront: boolean }): ReactElement {
  const { light, dark } = useApp((state) => state.terminalTheme);
  const background = `light-dark(${light.background}, ${dark.background})`;
  return (
    <section
      className="terminal-region"
      aria-label={isFront ? 'Terminal' : `Beside: ${tab.title}`}
      style={{ background }}
    >
      {tab.terminalId && <Terminal tab={tab} terminalId={tab.terminalId} isFront={isFront} />}
      <SessionBanner tab={tab} />
    </section>
  );
}
