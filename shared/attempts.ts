// Comparing the tasks that were started from one prompt.
import { z } from 'zod';
import { request } from './calls';
import { Folder, ObjectId } from './ids';
import { bulk, bytes, directory as checkout } from './request-parts';
import { ChangedFile, Diff } from './review';

/** What a task's own figures do not tell of it. A part that its agent does not report is absent. */
export const Attempt = z.object({
  prompt: z.string().optional(),
  model: z.string().optional(),
  /** With `isCut`, its agent's own record could not be read, and only the start is known. */
  reply: z.object({ text: z.string(), isCut: z.boolean() }).optional(),
  costUsd: z.number().optional(),
  tokens: z.number().optional(),
  /** From each of the user's messages to the last thing that the agent did for it, added up. */
  workedMs: z.number().optional(),
  /** Why its conversation could not be read. */
  problem: z.string().optional(),
});
export type Attempt = z.infer<typeof Attempt>;

/** How two working trees differ, uncommitted work included. */
export const TreeComparison = Diff.pick({ from: true, to: true, files: true });
export type TreeComparison = z.infer<typeof TreeComparison>;

export const attemptRequests = {
  'attempts.read': request(checkout, Attempt, { ...bulk, seconds: 120 }),
  /** The prompt of the turn that a retry tries again. Nothing if that conversation is no longer in History. */
  'attempts.retriedPrompt': request(checkout, z.string().optional(), { ...bulk, seconds: 120 }),
  /** From the checkout `other` to the checkout `dir`. */
  'attempts.compare': request(checkout.extend({ other: Folder }), TreeComparison, { ...bulk, seconds: 120 }),
  /** These three give the parts of a comparison that are read only when they are wanted. */
  'attempts.text': request(checkout.extend({ tree: ObjectId, path: z.string() }), z.string(), bulk),
  'attempts.hunks': request(checkout.extend(ChangedFile.pick({ before: true, after: true }).shape), z.string(), bulk),
  'attempts.blob': request(checkout.extend({ blob: ObjectId }), bytes, bulk),
};
