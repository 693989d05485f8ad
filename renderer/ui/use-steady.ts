import { type RefObject, type UIEvent, useEffect, useRef, useState } from 'react';

/** Longer than it takes to stop a click that is on its way. */
const STEADY_MS = 600;
const LOOK_MS = 60;

interface Steady<Target> {
  ref: RefObject<Target | null>;
  isSteady: boolean;
  /** Wraps a handler, so that it does nothing if the element has just moved. A key cannot miss, and waits only for a new subject. */
  ifSteady(act: () => void): (event?: UIEvent) => void;
}

/**
 * Whether an element has stood in one position, about one `subject`, for long enough to have been seen there.
 * A button that has just come under the pointer must not take a click that was meant for the one before it.
 */
export function useSteady<Target extends Element>(subject: string): Steady<Target> {
  const ref = useRef<Target>(null);
  const [steadyAs, setSteadyAs] = useState<string>();
  const subjectSince = useRef(Number.POSITIVE_INFINITY);
  const positionNow = (): string => {
    const { right, bottom } = ref.current?.getBoundingClientRect() ?? {};
    return `${subject} ${right} ${bottom}`;
  };
  useEffect(() => {
    let last = { position: positionNow(), since: performance.now() };
    subjectSince.current = last.since;
    const timer = setInterval(() => {
      if (last.position !== positionNow()) last = { position: positionNow(), since: performance.now() };
      setSteadyAs(performance.now() - last.since >= STEADY_MS ? last.position : undefined);
    }, LOOK_MS);
    return () => clearInterval(timer);
  }, [subject]);
  return {
    ref,
    isSteady: Boolean(steadyAs?.startsWith(`${subject} `)),
    ifSteady: (act) => (event) => {
      const isByKey = event?.isTrusted && event.detail === 0 && event.target === document.activeElement;
      if (isByKey ? performance.now() - subjectSince.current >= STEADY_MS : steadyAs === positionNow()) act();
    },
  };
}
