import type { InboxItem } from '@shared/app-state';
import { useApp } from '../base/app-store';
import { bridge } from '../base/bridge';
import { runCommand } from '../base/commands';
import { selectPage } from '../base/page-selection';
import { togglePane, unfoldPane, usePaneView } from '../base/pane-view';
import { activateTab } from '../base/view';

let lastRevealed: string | undefined;

/** Goes to an inbox item: its workspace, its tab and its page. */
export function reveal({ key, sessionId, runId }: Pick<InboxItem, 'key' | 'sessionId' | 'runId'>): void {
  const page = useApp.getState().inbox.find((item) => item.key === key)?.page;
  lastRevealed = key;
  if (runId) runCommand('show-run', runId);
  if (!sessionId) return;
  if (page) {
    selectPage(sessionId, page);
    unfoldPane();
  } else if (usePaneView.getState().size === 'full') togglePane('full');
  if (useApp.getState().tabs.some(({ id, asks }) => id === sessionId && asks.length > 0)) unfoldPane();
  activateTab(sessionId);
}

/** The item that has waited longest, or the one after the last visited if that is still open. */
export function revealNext(): void {
  const { inbox, activeId } = useApp.getState();
  const at = inbox.findIndex(({ key, sessionId }) => key === lastRevealed && sessionId === activeId);
  const next =
    at < 0
      ? (inbox.find(({ sessionId, page }) => page || sessionId !== activeId) ?? inbox[0])
      : inbox[(at + 1) % inbox.length];
  if (next) reveal(next);
}

bridge.on('reveal', reveal);
