import { create } from 'zustand';
import { isFront, taskAt, useApp } from './app-store';
import { bridge, request } from './bridge';
import { activateTab, showView } from './view';

const LATE_INVITATION_MS = 3000;

export interface SpotInChanges {
  checkout: string;
  path?: string;
  commentId?: string;
}

/** Where Changes is to go, until it has gone there. */
export const useSpotInChanges = create<{ wanted?: SpotInChanges }>()(() => ({}));

function untilInFront(id: string): Promise<void> {
  return new Promise((resolve) => {
    const check = (): void => {
      if (useApp.getState().activeId !== id) return;
      stop();
      resolve();
    };
    const stop = useApp.subscribe(check);
    check();
  });
}

/** The invitation to a new tab shows its terminal, and may arrive after the reply to the request that opened it. */
function stayInChanges(id: string): void {
  const stop = bridge.on('show', (invitation) => void (invitation.id === id && showView('changes')));
  setTimeout(stop, LATE_INVITATION_MS);
}

/** Changes is shown in a session, so a checkout that has none gets one: a task its lead, and any other a shell. */
export async function showInChanges(spot: SpotInChanges): Promise<void> {
  const app = useApp.getState();
  const dir = spot.checkout;
  const task = taskAt(app, dir);
  const own = app.tabs.filter(({ checkout }) => checkout === dir);
  const tab = own.find(({ id }) => isFront(id)) ?? own.find(({ id }) => id === task?.leadId) ?? own[0];
  if (tab && !isFront(tab.id)) activateTab(tab.id);
  if (!tab) {
    const { id } = await (task ? request('tasks.open', { dir }) : request('sessions.create', { dir, agent: 'shell' }));
    await untilInFront(id);
    stayInChanges(id);
  }
  useSpotInChanges.setState({ wanted: spot });
  showView('changes');
}
