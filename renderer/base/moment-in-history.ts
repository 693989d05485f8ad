import type { ConversationRef } from '@shared/page';
import { create } from 'zustand';
import { showView } from './view';

export interface Moment {
  conversation: ConversationRef;
  at: number;
}

/** The moment that History was last asked to show. */
export const useMomentInHistory = create<{ wanted?: Moment }>()(() => ({}));

/** Opens History at what was said in a conversation at that time. */
export function showMoment(wanted: Moment): void {
  useMomentInHistory.setState({ wanted });
  showView('history');
}
