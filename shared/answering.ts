// What the user can answer, and what they say: the same for a page, an ask, changes, a preview, a check and a terminal.
import { z } from 'zod';
import { Folder, Id, ObjectId } from './ids';
import {
  AgentReply,
  Answer,
  AnswerComment,
  type AnswerContent,
  AnswerStage,
  ConversationRef,
  Fields,
  PageAnchor,
  PageRef,
  PreviewError,
  pageKey,
} from './page';

const OnPage = z.object({ kind: z.literal('page'), page: PageRef });
const OnChanges = z.object({ kind: z.literal('changes'), checkout: Folder });
const OnPreview = z.object({ kind: z.literal('preview'), checkout: Folder });
const OnCheck = z.object({ kind: z.literal('check'), checkout: Folder });
const OnTerminal = z.object({ kind: z.literal('terminal'), checkout: Folder });

/** A thing to answer. Each has one draft. A plan or a question is answered on its page. */
export const Target = z.discriminatedUnion('kind', [OnPage, OnChanges, OnPreview, OnCheck, OnTerminal]);
export type Target = z.infer<typeof Target>;

export function targetKey(target: Target): string {
  return target.kind === 'page' ? pageKey(target.page) : `${target.kind} ${target.checkout}`;
}

/** A target as the user saw it when they pressed Send. `to` is the session that was named as its recipient. */
const Seen = z.discriminatedUnion('kind', [
  OnPage.extend({
    revision: z.int(),
    action: z.string().nullable(),
    fields: Fields,
    /** The same fields by their keys in the draft, empty ones included. */
    covered: Fields.default({}),
    ask: z.object({ sessionId: Id, id: z.string() }).optional(),
  }),
  OnChanges.extend({ to: Id, tree: ObjectId }),
  OnPreview.extend({ to: Id, errors: z.array(PreviewError) }),
  OnCheck.extend({ to: Id, checkId: Id }),
  /** `quote` is what was selected, in the terminal of the tab with this `title`. */
  OnTerminal.extend({ to: Id, title: z.string().max(200), quote: z.string() }),
]);
export type Seen<Kind = Target['kind']> = Extract<z.infer<typeof Seen>, { kind: Kind }>;

const written = { id: z.string(), text: z.string() };
const {
  quote,
  selector,
  file,
  line,
  endLine,
  side,
  point,
  url,
  region,
  image,
  revision,
  by,
  suggestion,
  inReplyTo,
  threadId,
} = AnswerComment.shape;

export const ChangesComment = z.object({
  on: z.literal('changes'),
  ...written,
  ...{ quote, file, line, endLine, side, by, suggestion },
  /** The tree that its file and lines are of. */
  snapshot: ObjectId.optional(),
  /** The thread that it goes on with. */
  threadId: z.string().optional(),
});
export type ChangesComment = z.infer<typeof ChangesComment>;

/** A comment in a draft. `on` says what it points at: `image` is one that the user attached. */
export const Comment = z.discriminatedUnion('on', [
  PageAnchor.extend({ on: z.literal('page'), ...written, revision, inReplyTo, threadId }),
  z.object({ on: z.literal('image'), ...written, quote, image: z.string(), point: point.unwrap() }),
  z.object({ on: z.literal('preview'), ...written, quote, selector, url: url.unwrap(), region, image, file, line }),
  ChangesComment,
]);
export type Comment<On = z.infer<typeof Comment>['on']> = Extract<z.infer<typeof Comment>, { on: On }>;

/** What a comment points at. */
export type Anchor = { [On in Comment['on']]: Omit<Comment<On>, keyof typeof written> }[Comment['on']];

/** `name` is the one that it had when it was attached. */
export const DraftImage = z.object({ path: z.string(), name: z.string() });
export type DraftImage = z.infer<typeof DraftImage>;

/** What the user has entered and not yet sent. */
export const Draft = z.object({
  fields: Fields.default({}),
  text: z.string().default(''),
  comments: z.array(Comment).default([]),
  images: z.array(DraftImage).default([]),
  /** What a page's form last sent, so that the form goes on showing it. */
  sent: z.object({ revision: z.int(), fields: Fields }).optional(),
  /** Where Recto 0.2.0 had the page scrolled to. A viewer starts there, and then keeps its own place. */
  scrollY: z.number().optional(),
});
export type Draft = z.infer<typeof Draft>;

/** An answer on its way. Of those with one `key`, only the first is taken, so sending it again is safe. */
export const Outgoing = z.object({
  key: Id,
  target: Seen,
  draft: Draft,
  /** By the sender's clock. */
  sentAt: z.number(),
});
export type Outgoing<Kind = Target['kind']> = Omit<z.infer<typeof Outgoing>, 'target'> & { target: Seen<Kind> };

/** With no `conversation`, the answer is on this computer, waiting for its host. The replies in a review's threads are not here. */
export const Sent = z.object({
  answer: Answer,
  stage: AnswerStage,
  conversation: ConversationRef.optional(),
  replies: z.array(AgentReply).optional(),
});
export type Sent = z.infer<typeof Sent>;

/** A target's draft, and its answers, the latest last. Of changes or a preview, only the latest, the undelivered and the newly replied to are given. */
export const Answering = z.object({ draft: Draft, sent: z.array(Sent) });
export type Answering = z.infer<typeof Answering>;

export function commentsOn<On extends Comment['on']>({ comments }: Pick<Draft, 'comments'>, on: On): Comment<On>[] {
  return comments.filter((comment): comment is Comment<On> => comment.on === on);
}

/** Suggested code counts, even if it is to have nothing there. */
export function hasText({ text, suggestion }: { text: string; suggestion?: string }): boolean {
  return text.trim() !== '' || suggestion !== undefined;
}

/** A comment's words and its suggested code, for wherever an answer is given as text. */
export function wordsWithSuggestion({ text, suggestion }: { text: string; suggestion?: string }): string {
  if (suggestion === undefined) return text;
  const suggested = suggestion ? `Suggested in place of these lines:\n${suggestion}` : 'Suggested: remove these lines.';
  return [text, suggested].filter(Boolean).join('\n');
}

/** An image counts, since it too is said beside a form. */
export function hasWords(draft: Draft): boolean {
  return draft.images.length > 0 || hasText(draft) || draft.comments.some(hasText);
}

export function isUnsent(draft: Draft): boolean {
  return hasWords(draft) || Object.keys(draft.fields).length > 0;
}

/** The comments' screenshots and the attached images. */
export function imagesIn(draft: Draft): string[] {
  return [...commentsOn(draft, 'preview').flatMap(({ image }) => image ?? []), ...draft.images.map(({ path }) => path)];
}

/** What the agent gets, but for the comments' ids, which the core adds. */
export function contentOf({ target, draft: whole }: Outgoing): AnswerContent {
  const draft = { ...whole, comments: whole.comments.filter(hasText) };
  const page = target.kind === 'page' ? target : undefined;
  const images = imagesIn(draft);
  return {
    action: page?.action ?? null,
    fields: page?.fields ?? {},
    text: draft.text,
    comments: draft.comments.map(({ id: _idInDraft, ...comment }) => {
      // A review's threads have ids that mean nothing to the agent.
      const said = comment.on === 'changes' ? { ...comment, threadId: undefined } : comment;
      const { revision: madeOn, ...rest } = AnswerComment.parse({ selector: '', ...said });
      return madeOn && madeOn !== page?.revision ? { ...rest, revision: madeOn } : rest;
    }),
    images: images.length > 0 ? images : undefined,
    errors: target.kind === 'preview' && target.errors.length > 0 ? target.errors : undefined,
  };
}

/** Tells an agent to fetch an answer. The text is fixed, and holds nothing that a page or an agent wrote. */
export function noticeText(pageNumber?: number): string {
  const what = pageNumber === undefined ? '' : ` page ${pageNumber}`;
  return `The user answered${what} in the Recto pane. Read the answer with get_answers, or run: webpane answers`;
}
