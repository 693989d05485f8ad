// What is stored of one checkout, beside its drafts.
import { ChangesComment } from '@shared/answering';
import { CheckView } from '@shared/check';
import { ObjectId } from '@shared/ids';
import { ConversationRef } from '@shared/page';
import { Thread } from '@shared/review';
import { ChangedInTurn } from '@shared/timeline';
import { z } from 'zod';
import { Outset } from '../../git/own-work';

export const Turn = z.object({
  number: z.int(),
  sessionId: z.string(),
  agentName: z.string(),
  /** By this a tab that resumes the conversation finds its turns. */
  conversation: z.string(),
  startedAt: z.string(),
  isUnderWay: z.boolean(),
  /** The beginnings of what the user asked and of the agent's last reply, once its transcript has told of them. */
  prompt: z.string().optional(),
  reply: z.string().optional(),
  /** The `at` of its turn in the timeline, from then on too. `startedAt` is when Recto saw it begin, a moment apart. */
  promptAt: z.number().optional(),
  /** When Recto saw it end, in epoch milliseconds. */
  endedAt: z.number().optional(),
  /** What differs between `start` and `end`. */
  files: ChangedInTurn.optional(),
  /** The last result of the check on the files of `end`. */
  check: CheckView.optional().catch(undefined),
  start: ObjectId.optional(),
  end: ObjectId.optional(),
  /** Once the turn has ended, `start` leaves out what was not its own work, and only `details` is still of use. */
  outset: Outset.optional(),
  /** Commits came in from the base during it, and are left out. */
  hasBrought: z.boolean().optional(),
  /** Why it has no `start`, as the end of a sentence. */
  lack: z.string().optional(),
  /** Recto was not running when it ended. */
  isLate: z.boolean().optional(),
  /** The titles of the other sessions that ran in the checkout. */
  sharedWith: z.array(z.string()),
  /** The session's launch and the agent's own count of turns, at its end. */
  progress: z.tuple([z.int(), z.int()]).optional(),
});
export type Turn = z.infer<typeof Turn>;

/** The snapshot that the user read, the commit that it was based on, and the answer's key and conversation. */
export const Round = z.object({
  tree: ObjectId,
  base: ObjectId,
  details: ObjectId.optional(),
  key: z.string().optional(),
  conversation: z.string().optional(),
});

/** What an agent last said of its work, through `report_work`. `at` is ISO 8601. */
const Report = z.object({
  title: z.string().optional(),
  summary: z.string().optional(),
  agentName: z.string(),
  at: z.string(),
});

export const StoredPreview = z.object({
  url: z.string().optional(),
  /** The folder of the workspace or task that it was opened for. */
  scope: z.string().optional(),
  reloadCount: z.int().default(0),
  dismissed: z.string().optional(),
  /** By session: the address that waits for the user's word there, and whether a program there has ever offered one. */
  tabs: z
    .record(
      z.string(),
      z.object({ offered: z.string().optional(), showCount: z.int(), hasOffered: z.boolean().optional() }),
    )
    .default({}),
});
export type StoredPreview = z.infer<typeof StoredPreview>;

export const CheckoutState = z.looseObject({
  root: z.string().default(''),
  /** When its folder was first found to be gone. */
  goneAt: z.number().optional(),
  /** The user's choice. */
  base: z.string().optional(),
  turns: z.array(Turn).default([]),
  rounds: z.array(Round).default([]),
  threads: z.array(Thread).default([]),
  findings: z.array(ChangesComment).default([]),
  report: Report.optional(),
  viewed: z.array(z.string()).default([]),
  /** The conversations of closed tabs that have not fetched an answer from here. */
  closedRecipients: z.array(ConversationRef).default([]),
  preview: StoredPreview.prefault({}),
});
export type CheckoutState = z.infer<typeof CheckoutState>;
