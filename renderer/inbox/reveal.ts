import type { InboxItem } from '@shared/app-state';
import { useApp } from '../base/app-store';
import { bridge } from '../base/bridge';
import { runCommand } from '../base/commands';
import { selectPage } from '../base/page-selection';
import { togglePane, unfoldPane, usePaneView } from '../base/pane-view';
import { showView, visitTerminal } from '../base/view';

/** The items that the user has gone through one after another, and the tab that the last led to. */
let walk: { keys: string[]; endsAt?: string } = { keys: [] };

/** Goes to an inbox item: its workspace, its tab and its page. */
export function reveal({ key, sessionId, runId }: Pick<InboxItem, 'key' | 'sessionId' | 'runId'>): void {
  const { page, checkout, kind } = useApp.getState().inbox.find((item) => item.key === key) ?? {};
  walk = { keys: [...walk.keys, key], endsAt: sessionId ?? useApp.getState().activeId };
  if (runId) runCommand('show-run', runId);
  if (kind === 'together' || (checkout && kind === 'error')) showView('tasks');
  else if (checkout) runCommand(kind === 'check' ? 'check' : 'land', checkout);
  if (!sessionId) return;
  if (page) {
    selectPage(sessionId, page);
    unfoldPane();
  } else if (usePaneView.getState().size === 'full') togglePane('full');
  if (useApp.getState().tabs.some(({ id, asks }) => id === sessionId && asks.length > 0)) unfoldPane();
  visitTerminal(sessionId);
}

/** The first item that the user has not just been to. After the last it starts again. */
export function revealNext(): void {
  const { inbox, activeId } = useApp.getState();
  const elsewhere = inbox.filter(({ sessionId, page }) => page || sessionId !== activeId);
  const unvisited = walk.endsAt === activeId ? elsewhere.find(({ key }) => !walk.keys.includes(key)) : undefined;
  if (!unvisited) walk = { keys: [] };
  const next = unvisited ?? elsewhere[0] ?? inbox[0];
  if (next) reveal(next);
}

bridge.on('reveal', reveal);
