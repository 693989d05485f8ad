// What the core and a check's own process say to each other, as one line of JSON each way.

import type { Excerpt } from '../../formats/log-excerpt';
import type { Environment } from '../../system/processes/environment';

export interface Job {
  id: string;
  dir: string;
  command: string;
  env: Environment;
  logPath: string;
  timeoutMs: number;
}

export type Ending =
  /** With a null `code`, `signal` ended it. */
  | { kind: 'exited'; code: number | null; signal: string | null; seconds: number }
  | { kind: 'timed-out' | 'watching' | 'stopped'; seconds: number }
  | { kind: 'not-started'; reason: string };

export interface Report {
  ending: Ending;
  excerpt?: Excerpt;
}

/** It is in the environment of all that a check starts, which finds the processes that have left its tree. */
export const CHECK_VARIABLE = 'RECTO_CHECK';

export function markerOf(id: string): string {
  return `${CHECK_VARIABLE}=${id}`;
}
