import { type AppState, conversationOf, type Tab } from '@shared/app-state';
import type { ConversationRef } from '@shared/page';
import { create } from 'zustand';
import { bridge, request } from './bridge';

/** Main's state, as last sent. It is filled before anything is drawn. */
export const useApp = create<AppState>()(() => ({}) as AppState);

/** Keeps the old object where nothing in it changed, so that what shows it is not drawn again. */
export function reuse<T>(old: T | undefined, next: T): T {
  return old !== undefined && JSON.stringify(old) === JSON.stringify(next) ? old : next;
}

function apply(next: AppState): void {
  const old: Partial<AppState> = useApp.getState();
  const tabs = next.tabs.map((tab) =>
    reuse(
      old.tabs?.find(({ id }) => id === tab.id),
      tab,
    ),
  );
  const parts = Object.entries({ ...next, tabs }).map(([key, value]) => [
    key,
    reuse(old[key as keyof AppState], value),
  ]);
  useApp.setState(Object.fromEntries(parts), true);
}

export async function followAppState(): Promise<void> {
  bridge.on('state', apply);
  apply(await request('app.state', undefined));
}

export function activeTab({ tabs, activeId }: AppState): Tab | undefined {
  return tabs.find(({ id }) => id === activeId);
}

export function workspaceTabs({ tabs, activeWorkspace }: AppState): Tab[] {
  return tabs.filter(({ workspace }) => workspace === activeWorkspace);
}

/** The tab in front, and those in a split with it. */
export function shownTabs({ tabs, splits, activeId = '' }: AppState): Tab[] {
  const { ids = [activeId] } = splits.find((split) => split.ids.includes(activeId)) ?? {};
  return ids.flatMap((id) => tabs.find((tab) => tab.id === id) ?? []);
}

export function presentConversationOf(sessionId: string): ConversationRef {
  const tab = useApp.getState().tabs.find(({ id }) => id === sessionId);
  return conversationOf(tab ?? { agent: '', host: null }, tab?.conversations[0]?.id ?? '');
}
