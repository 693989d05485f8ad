import type { Landing } from '@shared/landing';
import type { RunningWrite } from '@shared/writes';
import { useEffect, useState } from 'react';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { type LandingState, useLandings } from '../base/landings';
import { useRunningWrites } from '../base/running-writes';
import { useLoaded } from '../ui/use-loaded';
import { followWhileOpen, isAway } from './following';

interface ShownLanding extends LandingState {
  landing?: Landing;
  failure?: string;
  /** The writes of the step that is under way, whoever began it. */
  running: RunningWrite[];
  /** A step is under way, or what is on show is from before the last. */
  isBusy: boolean;
}

/** How a checkout stands. It is read again only after a step, so that a click acts on what the user has seen. */
export function useLanding(dir: string): ShownLanding {
  const state = useLandings((all) => all[dir]) ?? {};
  const { taking, outcome } = state;
  useEffect(() => followWhileOpen(dir), [dir]);
  const [stepsEnded, setStepsEnded] = useState(0);
  const isHostAway = useApp((app) => isAway(app, dir));
  const { value: looked, failure } = useLoaded(
    async () => ({ landing: await request('landing.read', { dir }), after: outcome }),
    [dir, outcome, stepsEnded, isHostAway],
  );
  const landing = looked?.landing;
  const running = useRunningWrites(landing?.root, landing !== undefined).filter(({ root }) => root === landing?.root);
  // Another viewer may have begun a step, and this looks again when that ends.
  const isOthers = !taking && !outcome && running.length > 0;
  useEffect(() => (isOthers ? () => setStepsEnded((count) => count + 1) : undefined), [isOthers]);
  const isBusy = taking !== undefined || isOthers || !looked || looked.after !== outcome;
  return { ...state, landing, failure, running: taking || isOthers ? running : [], isBusy };
}
