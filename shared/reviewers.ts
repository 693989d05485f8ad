// What other people have written on a pull request.
import { z } from 'zod';
import { ChangesComment } from './answering';
import { phoneReads, request } from './calls';
import { Folder, Id, ObjectId } from './ids';
import { LIMITS } from './limits';
import { Fate, Position } from './review';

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

/** A thread among the changes on show. It has no `position` if it is about the whole. */
export const PlacedThread = ReviewerThread.extend({
  position: Position.optional(),
  /** What became of its lines. With `unknown`, the commit that it was written on is not in this repository. */
  fate: Fate,
  /** What a comment of the user's own would point at, if it were made in the same place. */
  anchor: ChangesComment.pick({ quote: true, file: true, line: true, endLine: true, side: true, snapshot: true }),
});
export type PlacedThread = z.infer<typeof PlacedThread>;

export const ReviewersView = z.object({
  /** The pull request's. */
  number: z.int(),
  url: z.string(),
  /** Differs whenever the threads or their places do. */
  key: z.string(),
  /** Absent if the window has them already, or if they have not been read yet. */
  threads: z.array(PlacedThread).optional(),
  /** Why they may be out of date, and when they were last known not to be. ISO 8601. */
  trouble: z.object({ message: z.string(), asOf: z.string().optional() }).optional(),
});
export type ReviewersView = z.infer<typeof ReviewersView>;

/** `url` is the pull request's, as it was shown. */
const inThread = z.object({ dir: Folder, url: z.string(), threadId: z.string() });
const FORGE_SECONDS = 300;

export const reviewerRequests = {
  /** Gives what is stored, and never waits for the forge. `from` and `to` are the changes on show, and `tree` the files now. */
  'reviewers.read': request(
    z.object({ dir: Folder, from: ObjectId, to: ObjectId, tree: ObjectId, known: z.string().optional() }),
    ReviewersView.optional(),
    { lane: 'bulk', seconds: 120, ...phoneReads },
  ),
  'reviewers.refresh': request(z.object({ dir: Folder }), z.void(), { seconds: FORGE_SECONDS }),
  /** A text is posted once for each `key`, so asking again after any failure is safe. */
  'reviewers.reply': request(
    inThread.extend({ key: Id, text: z.string().max(LIMITS.answerBytes).regex(/\S/, 'is empty') }),
    z.void(),
    { seconds: FORGE_SECONDS },
  ),
  /** It is refused if the thread no longer has exactly the messages that were `shown`. */
  'reviewers.resolve': request(
    inThread.extend({ isResolved: z.boolean(), shown: z.array(ReviewerMessage.pick({ id: true, text: true })) }),
    z.void(),
    { seconds: FORGE_SECONDS },
  ),
};
