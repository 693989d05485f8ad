import type { AppState, Tab } from '@shared/app-state';
import { create } from 'zustand';
import { bringToFront, useApp } from './app-store';
import { runCommand } from './commands';
import { act, showFailure } from './failures';
import { togglePane, usePaneView } from './pane-view';
import { tabsInOrder } from './sidebar-view';

export type ViewName = 'tabs' | 'changes' | 'history' | 'usage' | 'runs' | 'welcome';

/** The sessions that have been in front, the latest first. */
let used: string[] = [];

/** What fills the window beside the sidebar. */
export const useView = create<{ name: ViewName }>()(() => ({ name: 'tabs' }));

export function showView(name: ViewName): void {
  if (useView.getState().name === name) return;
  useView.setState({ name });
  act('app.coverTabs', { isCovered: name !== 'tabs' });
}

export function toggleView(name: ViewName): void {
  showView(useView.getState().name === name ? 'tabs' : name);
}

export function followTabs(): void {
  // A reload starts on the tabs, but the main process would go on taking them for covered.
  act('app.coverTabs', { isCovered: false });
  // A new tab is shown once it comes to the front. One that opens behind leaves the user where they are.
  const fresh = new Set<string | undefined>();
  useApp.subscribe(({ tabs, activeId }, before) => {
    const left = before.activeId;
    if (left && left !== activeId)
      used = [left, ...used.filter((id) => id !== left && tabs.some((tab) => tab.id === id))];
    if (tabs !== before.tabs) for (const { id } of tabs) if (!before.tabs.some((old) => old.id === id)) fresh.add(id);
    if (fresh.delete(activeId) || (!activeId && useView.getState().name === 'changes')) showView('tabs');
  });
}

/** The one that was in front last comes first, and the one that is now comes last. */
export function tabsByUse(state: AppState): Tab[] {
  const placeOf = ({ id }: Tab): number =>
    id === state.activeId ? used.length + 1 : used.includes(id) ? used.indexOf(id) : used.length;
  return tabsInOrder(state).sort((a, b) => placeOf(a) - placeOf(b));
}

export function activateTab(id: string): void {
  bringToFront(id).catch(showFailure);
  showView('tabs');
}

/** Puts the keyboard in a tab's terminal, where its agent's own dialog is. */
export function answerInTerminal(id: string): void {
  if (usePaneView.getState().size === 'full') togglePane('full');
  activateTab(id);
  // Once it is drawn.
  requestAnimationFrame(() => useApp.getState().activeId === id && runCommand('focus-terminal'));
}
