import type { ConversationSummary, HistoryFilter } from '@shared/history';
import { conversationKey } from '@shared/page';
import { create } from 'zustand';
import { useMomentInHistory } from '../base/moment-in-history';

interface HistoryState {
  text: string;
  filter: HistoryFilter;
  selectedKey?: string;
  /** Where the selected conversation opens, if another view has led here. */
  openAt?: number;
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

useMomentInHistory.subscribe(({ wanted }) => {
  if (!wanted) return;
  useHistory.setState({ text: '', filter: {}, selectedKey: conversationKey(wanted.conversation), openAt: wanted.at });
});

window.addEventListener('focus', listAgain);
