// Comparing the tasks that were started from one prompt.
import { z } from 'zod';
import { request } from './calls';
import { Folder } from './ids';

/** What a task's own figures do not tell of it. A part that its agent does not report is absent. */
export const Attempt = z.object({
  prompt: z.string().optional(),
  model: z.string().optional(),
  reply: z.string().optional(),
  costUsd: z.number().optional(),
  tokens: z.number().optional(),
  /** How long its agent has worked, over all of its turns. */
  workedMs: z.number().optional(),
  /** Why its conversation could not be read. */
  problem: z.string().optional(),
});
export type Attempt = z.infer<typeof Attempt>;

export const attemptRequests = {
  'attempts.read': request(z.object({ dir: Folder }), Attempt, { lane: 'bulk' }),
};
