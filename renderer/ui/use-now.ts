import { useEffect, useReducer } from 'react';

/** Ages and countdowns are shown to the minute. */
const TICK_MS = 20_000;

export function useNow(): number {
  const [, tick] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    const timer = setInterval(tick, TICK_MS);
    return () => clearInterval(timer);
  }, []);
  return Date.now();
}
