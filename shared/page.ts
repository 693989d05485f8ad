import { z } from 'zod';
import { FileName, Id } from './ids';
import { PageFormat } from './page-format';

/** A conversation has a `host` only outside that host's own core. */
export const ConversationRef = z.object({ agent: Id, id: Id, host: z.string().optional() });
export type ConversationRef = z.infer<typeof ConversationRef>;

export const PageRef = z.object({ conversation: ConversationRef, name: FileName });
export type PageRef = z.infer<typeof PageRef>;

/** A list for checkbox groups and multiple selects. */
export const Fields = z.record(z.string(), z.union([z.string(), z.array(z.string())]));
export type Fields = z.infer<typeof Fields>;

export const Rect = z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });
export type Rect = z.infer<typeof Rect>;

/** A console error or a failed request in a preview, and how often it came. */
export const PreviewError = z.object({
  kind: z.enum(['console', 'request']),
  text: z.string(),
  url: z.string(),
  count: z.int(),
});
export type PreviewError = z.infer<typeof PreviewError>;

/** A comment as the agent gets it. Which keys it has depends on what it is about. */
export const AnswerComment = z.object({
  /** What the agent replies to it by. Absent in answers from Recto 0.2.0 and earlier. */
  id: z.string().optional(),
  quote: z.string(),
  selector: z.string(),
  text: z.string(),
  /** In a diff: where the quoted lines are. `side` is "old" when they were all removed. */
  file: z.string().optional(),
  line: z.int().optional(),
  endLine: z.int().optional(),
  side: z.enum(['old', 'new']).optional(),
  /** On an image: fractions of its width and height, from the top left. */
  point: z.object({ x: z.number(), y: z.number() }).optional(),
  /** The path of that image, if it is one of the answer's own. */
  image: z.string().optional(),
  /** In a preview: the address, and a dragged region in pixels from the element's top left. `image` is then its screenshot. */
  url: z.string().optional(),
  region: Rect.optional(),
  /** The revision that it was made on, and that its quote and lines are of. In an answer, only if that is another one. */
  revision: z.int().optional(),
  /** The user's last comment at this place, which this one follows. */
  inReplyTo: z.string().optional(),
  /** On a page: the id of the first comment in the thread that this one goes on with. */
  threadId: z.string().optional(),
  /** In a review: the other agent that made this comment, which the user has kept. */
  by: z.string().optional(),
  /** In a review: the code that the user suggests in place of the quoted lines. */
  suggestion: z.string().optional(),
});

/** A place in a page. `offset` tells a selection from others like it, and is absent for a whole element. */
export const PageAnchor = AnswerComment.pick({
  quote: true,
  selector: true,
  file: true,
  line: true,
  endLine: true,
  side: true,
  point: true,
}).extend({ offset: z.int().optional() });
export type PageAnchor = z.infer<typeof PageAnchor>;

/** A check that has failed. `log` is the part that matters, and `logPath` is the file that has the rest. */
export const FailedCheck = z.object({
  command: z.string(),
  exitCode: z.int().nullable(),
  log: z.string(),
  logPath: z.string().optional(),
});
export type FailedCheck = z.infer<typeof FailedCheck>;

/** What the user says in an answer. */
export const AnswerContent = z.object({
  /** The pressed submit button's value. */
  action: z.string().nullable(),
  fields: Fields,
  text: z.string(),
  comments: z.array(AnswerComment),
  /** Paths. Absent if there are none. */
  images: z.array(z.string()).optional(),
  errors: z.array(PreviewError).optional(),
  check: FailedCheck.optional(),
});
export type AnswerContent = z.infer<typeof AnswerContent>;

export const Answer = z.object({
  version: z.literal(1),
  id: FileName,
  page: FileName,
  revision: z.int(),
  title: z.string(),
  submittedAt: z.string(),
  ...AnswerContent.shape,
});
export type Answer = z.infer<typeof Answer>;

/** What an agent said to a comment. `comment` is the answer's own id for a reply to its text. `at` is ISO 8601. */
export const AgentReply = z.object({ comment: z.string(), text: z.string(), by: z.string(), at: z.string() });
export type AgentReply = z.infer<typeof AgentReply>;

export const AnswerStage = z.enum(['saved', 'queued', 'delivered']);
export type AnswerStage = z.infer<typeof AnswerStage>;

/** What Recto made a page from. One that the agent published has no origin. Only 0.2.0 made the last three kinds. */
export const PageOrigin = z.enum(['plan', 'question', 'reply', 'file', 'review', 'message', 'preview']);
export type PageOrigin = z.infer<typeof PageOrigin>;

/** Recto 0.2.0 stored pages that only carried queued messages or a preview's answers, and are nothing to read. */
export function isForReading({ origin }: { origin?: PageOrigin }): boolean {
  return origin !== 'message' && origin !== 'preview';
}

/** One row of `recto pages --json` and `webpane list --json`. */
export const PageSummary = z.object({
  name: FileName,
  title: z.string(),
  format: PageFormat,
  path: z.string(),
  revision: z.int(),
  /** The last revision before this one that the user read. */
  changedSince: z.int().optional(),
  origin: PageOrigin.optional(),
  publishedAt: z.string(),
  unread: z.boolean(),
  /** Absent until the agent has replied to a comment on it. */
  replies: z.enum(['unread', 'read']).optional(),
  /** The page has a form, and this revision has no answer yet. */
  awaitsAnswer: z.boolean(),
  hasDraft: z.boolean(),
  answers: z.array(z.object({ id: FileName, revision: z.int(), stage: AnswerStage })),
  warnings: z.array(z.string()),
  scriptErrors: z.array(z.string()),
});
export type PageSummary = z.infer<typeof PageSummary>;

export function conversationKey({ agent, id, host }: ConversationRef): string {
  return `${host ? `${host}:` : ''}${agent}/${id}`;
}

export function pageKey({ conversation, name }: PageRef): string {
  return `${conversationKey(conversation)}/${name}`;
}

export const OpenedPage = z.object({
  url: z.string(),
  hasScripts: z.boolean(),
  /** How many places differ from the revision that it was compared with. */
  changes: z.int().optional(),
  /** This is only the beginning of a long page, to show until the whole has been asked for and has come. */
  isFirstScreen: z.boolean().optional(),
});
export type OpenedPage = z.infer<typeof OpenedPage>;

/** What became of the text that a comment on another revision quotes, and where that comment stands now. */
export const Followed = z.object({ fate: z.enum(['unchanged', 'changed', 'gone']), anchor: PageAnchor.optional() });
export type Followed = z.infer<typeof Followed>;
