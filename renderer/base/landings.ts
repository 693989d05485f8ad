// A commit, a merge or a push goes on when its dialog is closed, so how it stands is kept here, by session.
import type { Landed } from '@shared/landing';
import { create } from 'zustand';

export interface LandingState {
  /** The label of the step that is under way. */
  taking?: string;
  /** `accepted` are the files that the step has stopped at so far. */
  outcome?: Landed & { label: string; accepted: string[] };
}

export const useLandings = create<Record<string, LandingState | undefined>>()(() => ({}));
