import { create } from 'zustand';

/** Ages and countdowns are shown to the minute. */
const TICK_MS = 20_000;

// One timer for all, so that thirty rows are drawn together.
const useTicks = create<number>()(() => 0);
setInterval(() => useTicks.setState((count) => count + 1, true), TICK_MS);

export function useNow(): number {
  useTicks();
  return Date.now();
}
