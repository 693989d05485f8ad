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

/** The user's latest switch of tab, until main has heard of it. A state that main sent before then must not undo it. */
let chosen: Pick<AppState, 'activeId' | 'activeWorkspace'> | undefined;

function apply(sent: AppState): void {
  if (sent.activeId === chosen?.activeId || !sent.tabs.some(({ id }) => id === chosen?.activeId)) chosen = undefined;
  const next = { ...sent, ...chosen };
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

/** Shows the tab at once, so that a held key keeps moving and the terminal does not wait for the reply. */
export async function bringToFront(id: string): Promise<void> {
  const tab = useApp.getState().tabs.find((each) => each.id === id);
  const choice = tab && { activeId: id, activeWorkspace: tab.workspace };
  chosen = choice;
  if (choice) useApp.setState(choice);
  await request('sessions.activate', { id }).finally(async () => {
    if (!choice || chosen !== choice) return;
    // Main may have refused, or have moved on already, and then no state would ever agree.
    const state = await request('app.state', undefined);
    if (chosen !== choice) return;
    chosen = undefined;
    apply(state);
  });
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
