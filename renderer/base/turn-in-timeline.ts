import { create } from 'zustand';
import { showCheckoutView } from './view';

/** Where a session's Timeline is to go, until it has gone there. */
export const useTurnInTimeline = create<{ wanted?: { id: string; at: number } }>()(() => ({}));

/** Opens a session's Timeline at the turn of that time, in its present conversation or an earlier one. */
export function showTurn(id: string, at: number): void {
  useTurnInTimeline.setState({ wanted: { id, at } });
  showCheckoutView('timeline', id);
}
