import { setTimeout as delay } from 'node:timers/promises';

const FIRST_WAIT_MS = 10;
const LONGEST_WAIT_MS = 1000;

/** Calls `attempt` until it gives something, waiting a little longer each time. Undefined once `signal` aborts. */
export async function keepTrying<T>(
  attempt: () => Promise<T | undefined>,
  signal?: AbortSignal,
): Promise<T | undefined> {
  for (const began = performance.now(); !signal?.aborted; ) {
    const result = await attempt();
    if (result !== undefined) return result;
    await delay(Math.min(LONGEST_WAIT_MS, Math.max(FIRST_WAIT_MS, (performance.now() - began) / 20)));
  }
  return undefined;
}
