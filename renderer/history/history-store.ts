import type { HistoryFilter } from '@shared/history';
import { create } from 'zustand';

/** What the view was last showing, so that a look at a tab loses nothing. `edition` rises when the stores may have changed. */
export const useHistory = create<{ text: string; filter: HistoryFilter; selectedKey?: string; edition: number }>()(
  () => ({
    text: '',
    filter: { archived: false },
    edition: 0,
  }),
);

export function listAgain(): void {
  useHistory.setState(({ edition }) => ({ edition: edition + 1 }));
}

window.addEventListener('focus', listAgain);
