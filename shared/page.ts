import { z } from 'zod';
import { FileName, Id } from './ids';
import { PageFormat } from './page-format';

export const ConversationRef = z.object({ agent: Id, id: Id });
export type ConversationRef = z.infer<typeof ConversationRef>;

export const PageRef = z.object({ conversation: ConversationRef, name: FileName });
export type PageRef = z.infer<typeof PageRef>;

/** A list for checkbox groups and multiple selects. */
export const Fields = z.record(z.string(), z.union([z.string(), z.array(z.string())]));
export type Fields = z.infer<typeof Fields>;

const Comment = z.object({
  quote: z.string(),
  selector: z.string(),
  text: z.string(),
  /** In a diff: where the quoted lines are. `side` is "old" when they were all removed. */
  file: z.string().optional(),
  line: z.int().optional(),
  endLine: z.int().optional(),
  side: z.enum(['old', 'new']).optional(),
  /** The revision that it was made on, and that its quote and lines are of. In an answer, only if that is another one. */
  revision: z.int().optional(),
});

/** What a comment points at. `offset` tells a selection from others like it, and is absent for a whole element. */
export const Anchor = Comment.omit({ text: true, revision: true }).extend({ offset: z.int().optional() });
export type Anchor = z.infer<typeof Anchor>;

/** What the user says in an answer. */
export const AnswerContent = z.object({
  /** The pressed submit button's value. */
  action: z.string().nullable(),
  fields: Fields,
  text: z.string(),
  comments: z.array(Comment),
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

export const AnswerStage = z.enum(['saved', 'queued', 'delivered']);
export type AnswerStage = z.infer<typeof AnswerStage>;

/** One row of `recto pages --json` and `webpane list --json`. */
export const PageSummary = z.object({
  name: FileName,
  title: z.string(),
  format: PageFormat,
  path: z.string(),
  revision: z.int(),
  publishedAt: z.string(),
  unread: z.boolean(),
  /** It has a form, and this revision has no answer yet. */
  awaitsAnswer: z.boolean(),
  hasDraft: z.boolean(),
  answers: z.array(z.object({ id: FileName, revision: z.int(), stage: AnswerStage })),
  warnings: z.array(z.string()),
  scriptErrors: z.array(z.string()),
});
export type PageSummary = z.infer<typeof PageSummary>;

export function conversationKey({ agent, id }: ConversationRef): string {
  return `${agent}/${id}`;
}

export function pageKey({ conversation, name }: PageRef): string {
  return `${conversationKey(conversation)}/${name}`;
}

/** What the user has entered on a page and not yet sent. */
export const Draft = z.object({
  fields: Fields.default({}),
  text: z.string().default(''),
  comments: z.array(Anchor.extend(Comment.shape)).default([]),
  /** What was last sent, so that the form goes on showing it. */
  sent: z.object({ revision: z.int(), fields: Fields }).optional(),
  scrollY: z.number().default(0),
});
export type Draft = z.infer<typeof Draft>;

export const OpenedPage = z.object({
  url: z.string(),
  hasScripts: z.boolean(),
  draft: Draft,
  answers: z.array(Answer),
});
export type OpenedPage = z.infer<typeof OpenedPage>;
