// The requests that name a session, and are carried out on its machine.
import { z } from 'zod';
import { Side } from './app-state';
import { AskDetails } from './ask';
import { ownedBy, phoneActs, phoneReads, request } from './calls';
import { sessionCheckRequests } from './check';
import { Attachment, ComposerDraft } from './composer';
import { Id, ObjectId } from './ids';
import { PageRef, PageSummary } from './page';
import {
  app,
  bulk,
  bytes,
  command,
  conversation,
  GIT_SECONDS,
  handled,
  nothing,
  page,
  session,
  shownTo,
  unhurried,
} from './request-parts';
import { BranchCommit, ChangedFile, ChangeList, Changes, Hunk, Scope, Since } from './review';
import { ScreenKey, ShownScreen } from './screen-keys';
import { SessionState } from './session';

const address = session.extend({ url: z.string() });
const ask = session.extend({ askId: z.string() });
const message = session.extend({ draft: ComposerDraft });
/** A phone's message joins nothing that is typed in the terminal, and takes only attachments that were uploaded. */
const messageToSend = message.extend({ isFromPhone: z.boolean().optional() });
const upload = session.extend({ name: z.string(), bytes });
const fileToOpen = session.extend({
  path: z.string().max(4096),
  line: z.int().optional(),
  column: z.int().optional(),
  prefersEditor: z.boolean(),
  /** The words that were clicked need not be the path. */
  isBehindLink: z.boolean().optional(),
  ...shownTo,
});

export const sessionRequests = ownedBy(({ id }: { id: string }) => ({ session: id }), {
  'sessions.screen': request(session.extend({ scrollback: z.boolean().optional() }), z.array(z.string()), {
    ...command,
    ...handled,
    ...bulk,
  }),
  /** `known` is the digest of the screen that the viewer has. */
  'sessions.showScreen': request(session.extend({ known: z.string().optional() }), ShownScreen, {
    ...bulk,
    ...phoneReads,
  }),
  /** For a dialog that has no other channel. `shown` is the digest of the screen that the user saw. */
  'sessions.pressKey': request(session.extend({ key: ScreenKey, shown: z.string() }), nothing, phoneActs),
  /** Stops the turn that is under way. The agent stays. */
  'sessions.interrupt': request(session, z.string().optional(), { seconds: 120, ...phoneActs }),
  'sessions.send': request(session.extend({ text: z.string() }), nothing, { ...command, seconds: 120, ...phoneActs }),
  'sessions.wait': request(
    session.extend({ states: z.array(SessionState).min(1), timeoutMs: z.number().optional() }),
    SessionState,
    { ...command, ...handled, ...unhurried, ...phoneReads },
  ),
  'sessions.close': request(session, nothing, { ...command, seconds: 120 }),
  'sessions.pages': request(session, z.array(PageSummary), { ...command, seconds: 120 }),
  'sessions.review': request(session, PageRef, { ...command, seconds: GIT_SECONDS }),
  'sessions.foregroundJob': request(session, z.string().optional()),
  'sessions.restart': request(session.extend({ fresh: z.boolean().optional() }), nothing, phoneActs),
  'sessions.rename': request(session.extend({ title: z.string().max(200) })),
  'sessions.move': request(session.extend({ beforeId: z.string().optional() })),
  'sessions.continueAfterLimit': request(session.extend({ isWanted: z.boolean() }), nothing, phoneActs),
  /** Moves its conversation to another account of its agent's, and has it go on if a limit had stopped it. */
  'sessions.moveToAccount': request(session.extend({ account: z.string() }), nothing, { seconds: 300, ...phoneActs }),
  'sessions.split': request(session.extend({ besideId: z.string(), side: Side, ...shownTo })),
  'sessions.openShellBeside': request(session.extend({ side: Side, ...shownTo })),
  'sessions.rotateSplit': request(session),
  'sessions.unsplit': request(session),
  'sessions.setPaused': request(session.extend({ isPaused: z.boolean() })),
  /** The session's tab stays. */
  'sessions.end': request(session),
  'sessions.sleep': request(session),
  'sessions.ignoreMemory': request(session),
  'sessions.makeLead': request(session, nothing, phoneActs),
  ...sessionCheckRequests,

  'review.list': request(session.extend({ since: Since }), ChangeList, { ...command, ...bulk, seconds: GIT_SECONDS }),
  'review.handOff': request(
    session.extend({
      to: z.string(),
      account: z.string().optional(),
      isReview: z.boolean(),
      isBehind: z.boolean().default(false),
      ...shownTo,
    }),
    z.object({ id: Id }),
    { ...command, seconds: GIT_SECONDS },
  ),
  /**
   * By default since the last review, if there was one. `known` is the key of the diff that the viewer has. With
   * `mayBeEarly`, the last snapshot will do, and only the first files need their hunks.
   */
  'review.read': request(
    session.extend({
      scope: Scope.optional(),
      ignoresWhitespace: z.boolean(),
      known: z.string().optional(),
      mayBeEarly: z.boolean().optional(),
    }),
    Changes,
    { ...handled, ...bulk, ...phoneReads },
  ),
  'review.blob': request(session.extend({ blob: ObjectId }), bytes, { ...bulk, ...phoneReads }),
  /** A file's text, as its hunks show it. With a `path`, `blob` is the snapshot that holds it. */
  'review.text': request(session.extend({ blob: ObjectId, path: z.string().optional() }), z.string(), {
    ...bulk,
    ...phoneReads,
  }),
  /** Has a partial clone download what this scope needs. */
  'review.fetch': request(session.extend({ scope: Scope }), nothing, unhurried),
  'review.hunks': request(
    session.extend({ ...ChangedFile.pick({ before: true, after: true }).shape, ignoresWhitespace: z.boolean() }),
    z.string(),
    { ...bulk, ...phoneReads },
  ),
  /** The latest first. */
  'review.commits': request(session, z.array(BranchCommit), phoneReads),
  'review.branches': request(session, z.array(z.string())),
  'review.setBase': request(session.extend({ name: z.string().optional() })),
  'review.markViewed': request(session.extend({ key: z.string(), isViewed: z.boolean() }), nothing, phoneActs),
  'review.resolve': request(session.extend({ threadId: z.string(), isResolved: z.boolean() }), nothing, phoneActs),
  'review.dropFinding': request(session.extend({ findingId: z.string() }), nothing, phoneActs),
  'review.revert': request(
    session.extend({
      from: ObjectId,
      to: ObjectId,
      details: ObjectId.optional(),
      path: z.string().optional(),
      hunk: Hunk.optional(),
      label: z.string(),
    }),
  ),
  'review.dismissReverts': request(session),

  'files.exist': request(session.extend({ paths: z.array(z.string().max(4096)).max(100) }), z.array(z.boolean())),
  /** Gives the page, if the file opened in the pane. */
  'files.open': request(fileToOpen, PageRef.optional()),
  /** Gives the file's whole path, unless it would open in the pane. */
  'files.findForEditor': request(fileToOpen, z.string().optional(), app),
  /** As `files.open`, for a user who is not at this machine's screen. */
  'files.openInTerminal': request(fileToOpen, PageRef.optional(), app),

  'asks.details': request(ask, AskDetails, { ...bulk, ...phoneReads }),
  'asks.decide': request(
    ask.extend({
      isAllowed: z.boolean(),
      choice: z.string().optional(),
      reason: z.string(),
      digest: z.string().optional(),
    }),
    nothing,
    phoneActs,
  ),
  'replies.list': request(session, z.array(z.object({ key: z.string(), title: z.string(), at: z.number() }))),
  /** With no key it opens the last, or else the one before the reply that the page `before` shows. */
  'replies.open': request(session.extend({ key: z.string().optional(), before: PageRef.optional() }), PageRef),
  'pages.pasteNotice': request(session.extend(page.shape)),
  /** Gives this session the reviews, or the answers to a preview, that another conversation has not fetched. */
  'pages.handOver': request(session.extend(page.shape)),
  'pages.resumeConversation': request(session.extend({ ...conversation.shape, ...shownTo })),

  'composer.load': request(session, z.object({ draft: ComposerDraft, history: z.array(z.string()) }), {
    ...handled,
    ...bulk,
  }),
  'composer.save': request(message, nothing, handled),
  'composer.storeImage': request(upload, Attachment, { ...bulk, ...phoneActs }),
  'composer.storeText': request(session.extend({ text: z.string() }), Attachment, bulk),
  /** For a session on a host, where a dropped file's own path would lead nowhere. */
  'composer.storeFile': request(upload, Attachment, bulk),
  /** Puts it in the agent's own input box, without Enter. */
  'composer.paste': request(message),
  'composer.send': request(messageToSend, nothing, phoneActs),
  'composer.queue': request(messageToSend, nothing, phoneActs),
  /** Gives the message's text. */
  'composer.takeBack': request(session.extend({ messageId: z.string() }), z.string(), phoneActs),

  'previews.open': request(address),
  /** The user has pressed "Open preview". */
  'previews.agree': request(address),
  'previews.offer': request(address, nothing, app),
  'previews.noteAddress': request(address, nothing, app),
  'previews.decline': request(session),
  'previews.close': request(session),
  'previews.dismiss': request(session.extend({ answerId: z.string() })),
});
