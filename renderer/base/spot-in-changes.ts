import type { Scope } from '@shared/review';
import { create } from 'zustand';
import { isFront, taskAt, useApp } from './app-store';
import { request } from './bridge';
import { onceShown } from './new-tab';
import { showCheckoutView } from './view';

export interface SpotInChanges {
  checkout: string;
  scope?: Scope;
  path?: string;
  commentId?: string;
}

/** Where Changes is to go, until it has gone there. */
export const useSpotInChanges = create<{ wanted?: SpotInChanges }>()(() => ({}));

/** Changes is shown in a session, so a checkout that has none gets one: a task its lead, and any other a shell. */
export async function showInChanges(spot: SpotInChanges): Promise<void> {
  const app = useApp.getState();
  const dir = spot.checkout;
  const task = taskAt(app, dir);
  const own = app.tabs.filter(({ checkout, isClosing }) => checkout === dir && !isClosing);
  const tab = own.find(({ id }) => isFront(id)) ?? own.find(({ id }) => id === task?.leadId) ?? own[0];
  // With no viewer named, the core sends no invitation, which would show the terminal and could come after the reply.
  const open = (): Promise<{ id: string }> =>
    task ? request('tasks.open', { dir }) : request('sessions.create', { dir, agent: 'shell', viewer: undefined });
  const id = tab?.id ?? (await onceShown(open()));
  if (!id) return;
  useSpotInChanges.setState({ wanted: spot });
  showCheckoutView('changes', id);
}
