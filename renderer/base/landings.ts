// A commit, a merge or a push goes on when its dialog is closed, so how it stands is kept here, by checkout.
import type { Landed, StepMark } from '@shared/landing';
import { create } from 'zustand';

export type StepName =
  'Commit' | 'Merge' | 'Push' | 'Opening it' | 'Bringing them in' | 'Marking it ready' | 'Merging it';

export interface Step {
  name: StepName;
  label: string;
  run(order: StepMark & { accepted: string[]; replaces?: string }): Promise<Landed>;
}

/** `accepted` are the files that the step has stopped at so far. */
type StepOutcome = Landed & { step: StepName; accepted: string[] };

export interface LandingState {
  /** The step that is under way. */
  taking?: StepName;
  outcome?: StepOutcome;
  /** The paths of the uncommitted files that the user does not want to land. */
  unticked?: ReadonlySet<string>;
}

export const useLandings = create<Record<string, LandingState | undefined>>()(() => ({}));

export function changeLanding(dir: string, change: LandingState): void {
  useLandings.setState((all) => ({ [dir]: { ...all[dir], ...change } }));
}
