// A checkout's check: the project's own test command, run by Recto.
import { z } from 'zod';
import { Id, ObjectId } from './ids';

export const CheckState = z.enum(['queued', 'running', 'passed', 'failed', 'timed-out', 'not-started']);
export type CheckState = z.infer<typeof CheckState>;

/** The check of a checkout's files as they are, or else its last one. */
export const CheckView = z.object({
  /** A click names the one that was on show. */
  id: Id,
  state: CheckState,
  /** The files, or the command, are no longer those that it ran on. */
  isStale: z.boolean(),
  command: z.string(),
  tree: ObjectId,
  /** When it came to this state. ISO 8601. */
  since: z.string(),
  seconds: z.number().optional(),
  exitCode: z.int().optional(),
  /** The line of the log that says most of a failure, or why it could not start. */
  headline: z.string().optional(),
  /** Its failures have gone to an agent. */
  isSent: z.boolean().optional(),
});
export type CheckView = z.infer<typeof CheckView>;

const WORDS: Record<CheckState, string> = {
  queued: 'Check queued',
  running: 'Checking…',
  passed: 'Check passed',
  failed: 'Check failed',
  'timed-out': 'Check ran out of time',
  'not-started': 'Check could not start',
};

export function checkWords({ state, isStale }: CheckView): string {
  return isStale ? 'Edited since the check' : WORDS[state];
}

/** Of the files as they are now. */
export function hasFailed(check: CheckView | undefined): boolean {
  return check?.state === 'failed' && !check.isStale;
}

export const checkRequests = {};
