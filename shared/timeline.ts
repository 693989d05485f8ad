// A conversation as turns, read from the agent's transcript and joined to its pages and answers.
import { z } from 'zod';
import { ownedBy, phoneReads, request } from './calls';
import { CheckView } from './check';
import { FileName, Id } from './ids';
import { AnswerComment, PageOrigin } from './page';
import { session } from './request-parts';

// Every time here is in epoch milliseconds, on the clock of the conversation's machine.

/** One revision of a plan, a question or another page that the agent put before the user. */
export const TurnPlan = z.object({
  at: z.number(),
  name: FileName,
  title: z.string(),
  revision: z.int(),
  origin: PageOrigin.optional(),
});
export type TurnPlan = z.infer<typeof TurnPlan>;

export const TurnAnswer = z.object({
  at: z.number(),
  /** Of what was answered. */
  title: z.string(),
  /** Absent if it was not to a page, as a review is not. */
  page: z.object({ name: FileName, revision: z.int() }).optional(),
  /** All of it as lines to read, comments included. */
  text: z.string(),
  comments: z.array(AnswerComment),
  /** The turn began because of it. Any other was sent during the turn, or after it. */
  isCause: z.boolean(),
});
export type TurnAnswer = z.infer<typeof TurnAnswer>;

/** Something between a turn's prompt and its reply. */
export const TurnStep = z.object({
  /** `user` is what the user added during the turn, and `agent` what the agent said before its last reply. */
  kind: z.enum(['command', 'user', 'agent', 'note']),
  at: z.number(),
  text: z.string(),
  /** A command has none until the transcript has its result. */
  outcome: z.enum(['ended', 'failed']).optional(),
  /** Only where the transcript gives one. */
  exitCode: z.int().optional(),
  /** Names the command's output, if it had any. */
  outputKey: z.string().optional(),
});
export type TurnStep = z.infer<typeof TurnStep>;

export const TimelineTurn = z.object({
  /** From 1 in its conversation. Turns that were rewound count too, where the transcript still has them. */
  number: z.int(),
  /** When its prompt was sent: the time of that very record in the transcript. */
  at: z.number(),
  /** When the agent last said or did something in it. */
  lastAt: z.number(),
  /** `other` is the agent's own doing, as when a background job has ended. */
  cause: z.enum(['prompt', 'answer', 'other']),
  /** What the user typed; or what they said in the answers that began it; or else what woke the agent. */
  prompt: z.string(),
  /** The agent's last words, as Markdown. Empty if it has said nothing since its last tool call. */
  reply: z.string(),
  plans: z.array(TurnPlan),
  answers: z.array(TurnAnswer),
  /** The latest of them. `earlierSteps` counts those that are left out. */
  steps: z.array(TurnStep),
  earlierSteps: z.int(),
  /** How many calls it made to tools other than the shell. */
  otherCalls: z.int(),
  /** The files that its edit tools wrote. What its commands wrote is only in its snapshots. */
  edits: z.array(z.string()),
  /** The user has since gone back to before it, so the agent no longer knows of it. */
  isRewound: z.boolean(),
});
export type TimelineTurn = z.infer<typeof TimelineTurn>;

/** The first of the files that a turn changed, and how many there are in all. */
export const ChangedInTurn = z.object({
  count: z.int(),
  first: z.array(z.object({ path: z.string(), added: z.int(), removed: z.int() })),
});
export type ChangedInTurn = z.infer<typeof ChangedInTurn>;

/** The turns around one, or the last ones. */
export const TurnStretch = z.object({
  turns: z.array(TimelineTurn.extend({ replyHtml: z.string() })),
  /** How many the conversation has. */
  count: z.int(),
  /** The `at` of the turn that was asked for. Absent if the conversation begins after that time. */
  foundAt: z.number().optional(),
  /** What could not be read. */
  problems: z.array(z.string()),
});
export type TurnStretch = z.infer<typeof TurnStretch>;

/** A turn with what its checkout knows of it. */
export const ShownTurn = TurnStretch.shape.turns.element.extend({
  isUnderWay: z.boolean(),
  canTryAgain: z.boolean(),
  /** Those of its `edits` that are outside the checkout, and so in neither Changes nor Files. */
  editsOutside: z.array(z.string()),
  /** The checkout's own number for the turn, by which Changes shows its diff. */
  diffNumber: z.int().optional(),
  /** Why it has no diff, or what else is in that, as a sentence. */
  diffNote: z.string().optional(),
  files: ChangedInTurn.optional(),
  check: CheckView.optional(),
});
export type ShownTurn = z.infer<typeof ShownTurn>;

export const ShownStretch = TurnStretch.extend({ conversationId: Id, turns: z.array(ShownTurn) });
export type ShownStretch = z.infer<typeof ShownStretch>;

export const timelineRequests = ownedBy(({ id }: { id: string }) => ({ session: id }), {
  /** With no `at`, the last turns. With no `conversationId`, of the session's conversation at that time. */
  'timeline.read': request(session.extend({ conversationId: Id.optional(), at: z.number().optional() }), ShownStretch, {
    lane: 'bulk',
    ...phoneReads,
  }),
  /** A long output has only its two ends. */
  'timeline.output': request(session.extend({ conversationId: Id, outputKey: z.string() }), z.string(), {
    lane: 'bulk',
    ...phoneReads,
  }),
});
