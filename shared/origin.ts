// Why a line is here: the turn that wrote it. Times are in epoch milliseconds.
import { z } from 'zod';
import { ownedBy, request } from './calls';
import { Folder, ObjectId } from './ids';
import { ConversationRef } from './page';
import { session } from './request-parts';
import { TurnAnswer } from './timeline';

/** The commit that last changed a line. `path` and `line` are as they were in it. */
const BlamedCommit = z.object({
  id: ObjectId,
  author: z.string(),
  authoredAt: z.number(),
  committedAt: z.number(),
  subject: z.string(),
  path: z.string(),
  line: z.int(),
});

export const Blame = z.union([BlamedCommit, z.literal('uncommitted')]);
export type Blame = z.infer<typeof Blame>;

export const RecordedTurn = z.object({
  id: z.int(),
  conversation: ConversationRef,
  /** When Recto saw it begin. */
  startedAt: z.number(),
  /** When its prompt was sent, or else some moment during it. */
  at: z.number(),
  /** Other sessions ran in its checkout. */
  wasShared: z.boolean(),
  /** These two are from its transcript. The prompt goes when the conversation is deleted. */
  number: z.int().optional(),
  prompt: z.string().optional(),
});
export type RecordedTurn = z.infer<typeof RecordedTurn>;

export const Origin = z.object({
  /** The beginning of the line. */
  text: z.string(),
  turn: RecordedTurn.optional(),
  /** With no `turn`: why not, as a sentence. */
  doubt: z.string().optional(),
  /** Absent if git failed, or took too long. */
  blame: Blame.optional(),
});
export type Origin = z.infer<typeof Origin>;

/** What a turn went by, beside its prompt. */
export const TurnBackground = z.object({
  /** `turn` is the number of the turn that made it. Only a plan in Markdown or plain text has its `text`, and one in Markdown its `html`. */
  plans: z.array(
    z.object({ title: z.string(), turn: z.int().optional(), text: z.string().optional(), html: z.string().optional() }),
  ),
  answers: z.array(TurnAnswer),
});
export type TurnBackground = z.infer<typeof TurnBackground>;

/** `path` is from the checkout's top. With a `tree`, the line is of that snapshot, and not of the file as it is now. */
const line = { path: z.string(), line: z.int().positive(), tree: ObjectId.optional() };

export const LineInFolder = z.object({ dir: Folder, ...line });
export type LineInFolder = z.infer<typeof LineInFolder>;

export const originRequests = {
  ...ownedBy(({ id }: { id: string }) => ({ session: id }), {
    'origins.ofLine': request(session.extend(line), Origin, { lane: 'bulk' }),
    /** Nothing if the conversation's transcript is gone. The session only names the machine. */
    'origins.background': request(
      session.extend({ conversation: ConversationRef, at: z.number() }),
      TurnBackground.optional(),
      { lane: 'bulk' },
    ),
  }),
  ...ownedBy(({ dir }: { dir: string }) => ({ folder: dir }), {
    'origins.ofLineIn': request(LineInFolder, Origin, { askers: 'viewers and commands', lane: 'bulk' }),
  }),
};

export function describeBlame(blame: Blame | undefined, formatTime: (ms: number) => string): string {
  if (!blame) return 'Git’s blame gave no answer.';
  if (blame === 'uncommitted') return 'Not committed yet.';
  return `${blame.id.slice(0, 12)} · ${blame.author} · ${formatTime(blame.authoredAt)} · ${blame.subject}`;
}
