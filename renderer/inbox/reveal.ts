import type { InboxItem } from '@shared/app-state';
import { useApp } from '../app/app-store';
import { bridge } from '../app/bridge';
import { togglePane, unfoldPane, usePaneView } from '../pane/pane-view';
import { selectPage } from '../pane/use-tab-pages';
import { showRun } from '../runs/runs-store';
import { activateTab } from '../tabs/tab-actions';

let lastRevealed: string | undefined;

/** Goes to an inbox item: its workspace, its tab and its page. */
export function reveal({ key, sessionId, runId }: Pick<InboxItem, 'key' | 'sessionId' | 'runId'>): void {
  const page = useApp.getState().inbox.find((item) => item.key === key)?.page;
  lastRevealed = key;
  if (runId) showRun(runId);
  if (!sessionId) return;
  if (page) {
    selectPage(sessionId, page);
    unfoldPane();
  } else if (usePaneView.getState().size === 'full') togglePane('full');
  activateTab(sessionId);
}

/** The most urgent item, or the one after the last visited if that is still open. */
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
