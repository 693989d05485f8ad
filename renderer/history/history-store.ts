import type { ConversationSummary, HistoryFilter } from '@shared/history';
import { create } from 'zustand';

interface HistoryState {
  text: string;
  filter: HistoryFilter;
  selectedKey?: string;
  /** Rises when the stores may have changed. */
  edition: number;
  /** Conversations as they were before they were archived or unarchived, the latest last. */
  undoable: ConversationSummary[];
}

/** What the view was last showing, so that a look at a tab loses nothing. */
export const useHistory = create<HistoryState>()(() => ({
  text: '',
  filter: { archived: false },
  edition: 0,
  undoable: [],
}));

export function listAgain(): void {
  useHistory.setState(({ edition }) => ({ edition: edition + 1 }));
}

window.addEventListener('focus', listAgain);
