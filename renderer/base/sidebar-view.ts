import type { AppState, Tab } from '@shared/app-state';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { type WindowState, workspaceTabs } from './app-store';

/** Any narrower, and there is no room for a terminal and a pane beside it. */
const narrow = window.matchMedia('(width < 860px)');

const useSidebar = create<{ isFolded: boolean; isNarrow: boolean }>()(
  persist(() => ({ isFolded: false as boolean, isNarrow: narrow.matches }), {
    name: 'sidebar',
    partialize: ({ isFolded }) => ({ isFolded }),
  }),
);
narrow.addEventListener('change', ({ matches }) => useSidebar.setState({ isNarrow: matches }));

/** Whether the sessions are a row of tabs. */
export function useIsFolded(): boolean {
  return useSidebar(({ isFolded, isNarrow }) => isFolded || isNarrow);
}

export function toggleSidebar(): void {
  useSidebar.setState(({ isFolded, isNarrow }) => ({ isFolded: !(isFolded || isNarrow), isNarrow: false }));
}

/** Workspace by workspace. */
export function tabsInOrder({ tabs, workspaces }: AppState): Tab[] {
  return workspaces.flatMap(({ dir }) => tabs.filter(({ workspace }) => workspace === dir));
}

/** The tabs that are listed: in the sidebar, or else in the row of tabs. */
export function listedTabs(state: WindowState): Tab[] {
  const { isFolded, isNarrow } = useSidebar.getState();
  return isFolded || isNarrow ? workspaceTabs(state) : tabsInOrder(state);
}
