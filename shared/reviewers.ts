// What other people have written on a pull request.
import { z } from 'zod';
import { ObjectId } from './ids';

export const ReviewerMessage = z.object({
  id: z.string(),
  author: z.string(),
  text: z.string(),
  /** ISO 8601. */
  at: z.string(),
  url: z.string().optional(),
  /** Part of a review that the user has begun on the forge and not submitted, so nobody else sees it. */
  isPending: z.boolean().optional(),
});
export type ReviewerMessage = z.infer<typeof ReviewerMessage>;

/** With no `file` it is about the whole, as a review's summary or a plain comment is. */
export const ReviewerThread = z.object({
  id: z.string(),
  file: z.string().optional(),
  /** Counted from 1, in the file as `commit` has it. On the old side they are in the pull request's base. */
  line: z.int().optional(),
  endLine: z.int().optional(),
  side: z.enum(['old', 'new']).optional(),
  commit: ObjectId.optional(),
  /** Where the forge has followed its lines to, which serves when `commit` was never fetched. */
  latest: z.object({ commit: ObjectId, line: z.int(), endLine: z.int().optional() }).optional(),
  messages: z.array(ReviewerMessage),
  isResolved: z.boolean(),
  canResolve: z.boolean(),
});
export type ReviewerThread = z.infer<typeof ReviewerThread>;

export const reviewerRequests = {};
