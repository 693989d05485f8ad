import { type RefObject, type UIEvent, useEffect, useLayoutEffect, useRef, useState } from 'react';

/** Longer than it takes to stop a click that is on its way. */
export const STEADY_MS = 600;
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

/**
 * Whether `subject` has been the same for long enough to have been read. It does not poll, so every row of a long list can
 * have one. With `isExpected`, the first subject needs no wait.
 */
export function useHasStood(subject: string, isExpected: boolean): boolean {
  const [stood, setStood] = useState(isExpected ? subject : undefined);
  useEffect(() => {
    if (stood === subject) return;
    setStood(undefined);
    const timer = setTimeout(() => setStood(subject), STEADY_MS);
    return () => clearTimeout(timer);
  }, [stood, subject]);
  return stood === subject;
}

/** Gives `data-has-moved` to each child of a list for a moment after it has moved, without drawing it again. */
export function useMarkMoved(list: RefObject<HTMLElement | null>): void {
  const known = useRef(new WeakMap<Element, { top: number; timer?: number }>());
  useLayoutEffect(() => {
    const rows = [...(list.current?.children ?? [])] as HTMLElement[];
    // All are measured before any is marked, so that the list is laid out once.
    for (const [row, top] of rows.map((each) => [each, each.offsetTop] as const)) {
      const last = known.current.get(row);
      if (!last) known.current.set(row, { top });
      if (!last || last.top === top) continue;
      clearTimeout(last.timer);
      row.toggleAttribute('data-has-moved', true);
      const timer = window.setTimeout(() => row.removeAttribute('data-has-moved'), STEADY_MS);
      known.current.set(row, { top, timer });
    }
  });
}
