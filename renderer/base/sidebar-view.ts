import type { AppState, Tab } from '@shared/app-state';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { WindowState } from './app-store';
import { rowsIn, tabsOf } from './session-rows';

/** Any narrower, and there is no room for a terminal and a pane beside it. */
const LEAST_WIDTH = 860;
const SIDEBAR_WIDTH = 240;
let leastWidth = LEAST_WIDTH;
let wasNarrow = window.innerWidth < leastWidth;

const useSidebar = create<{ isFolded: boolean; isNarrow: boolean }>()(
  persist(() => ({ isFolded: false as boolean, isNarrow: wasNarrow }), {
    name: 'sidebar',
    partialize: ({ isFolded }) => ({ isFolded }),
  }),
);
window.addEventListener('resize', fit);

/** Only a change counts, so that a sidebar that the user has opened in a narrow window stays. */
function fit(): void {
  const isNarrow = window.innerWidth < leastWidth;
  if (isNarrow !== wasNarrow) useSidebar.setState({ isNarrow });
  wasNarrow = isNarrow;
}

/** The sidebar folds by itself while there is less room than this beside it. */
export function needBesideSidebar(width: number): void {
  leastWidth = Math.max(LEAST_WIDTH, SIDEBAR_WIDTH + width);
  fit();
}

/** Whether the sessions are a row of tabs. */
export function useIsFolded(): boolean {
  return useSidebar(({ isFolded, isNarrow }) => isFolded || isNarrow);
}

export function toggleSidebar(): void {
  useSidebar.setState(({ isFolded, isNarrow }) => ({ isFolded: !(isFolded || isNarrow), isNarrow: false }));
}

/** As the sidebar has them. */
export function tabsInOrder(state: AppState): Tab[] {
  return state.workspaces.flatMap(({ dir }) => tabsOf(rowsIn(state, dir)));
}

/** The tabs that are listed: in the sidebar, or else in the row of tabs. */
export function listedTabs(state: WindowState): Tab[] {
  const { isFolded, isNarrow } = useSidebar.getState();
  return isFolded || isNarrow ? tabsOf(rowsIn(state, state.activeWorkspace)) : tabsInOrder(state);
}
