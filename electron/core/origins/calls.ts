import { ObjectId } from '@shared/ids';
import { LineInFolder, Origin } from '@shared/origin';
import { ConversationRef } from '@shared/page';
import { z } from 'zod';

/** A turn that has ended, between its two snapshots. */
export const EndedTurn = z.object({
  root: z.string(),
  conversation: ConversationRef,
  startedAt: z.number(),
  /** A moment during it, by which its turn in the transcript is found. */
  at: z.number(),
  start: ObjectId,
  end: ObjectId,
  wasShared: z.boolean(),
  /** The snapshots of other turns that were under way in the checkout at the same time. */
  overlaps: z.array(z.object({ start: ObjectId, end: ObjectId })),
});
export type EndedTurn = z.infer<typeof EndedTurn>;

const CommitWriter = z.object({ conversation: ConversationRef, at: z.number(), commit: ObjectId, subject: z.string() });
export type CommitWriter = z.infer<typeof CommitWriter>;

/** What the core may ask of the thread that keeps the ledger. */
export const ledgerCalls = {
  record: { input: EndedTurn, output: z.int().optional() },
  describe: { input: z.object({ id: z.int(), at: z.number(), number: z.int(), prompt: z.string() }), output: z.void() },
  markLanded: { input: z.object({ root: z.string(), since: z.number() }), output: z.void() },
  forgetPrompts: { input: ConversationRef, output: z.void() },
  explain: { input: LineInFolder, output: Origin },
  writersOfCommit: { input: z.string(), output: z.array(CommitWriter) },
};
