import { z } from 'zod';
import { AppState, Side } from './app-state';
import { AskSummary, Detail } from './ask';
import { AS_LONG_AS_IT_TAKES, request, within } from './calls';
import { Attachment, ComposerDraft } from './composer';
import { desktopRequests, previewViewRequests } from './desktop-requests';
import {
  ConversationSummary,
  Deletion,
  ExportFormat,
  HistoryFilter,
  SearchHit,
  Transcript,
  TranscriptPlace,
} from './history';
import { hostQuestions, hostRequests } from './hosts';
import { Folder, Id } from './ids';
import {
  Anchor,
  Answer,
  AnswerContent,
  ConversationRef,
  Draft,
  Followed,
  OpenedPage,
  PageRef,
  PageSummary,
  PreviewError,
} from './page';
import { PageFormat, RenderedPage } from './page-format';
import { PreviewNotes } from './preview';
import { bytes, comparison, nothing, revision, run, session } from './request-parts';
import { ChangedFile, ChangeList, Changes, Hunk, ObjectId, ReviewDraft, Scope, Since } from './review';
import { RunOptions, RunStep, RunSummary } from './run';
import { Sending, SessionState, SessionSummary } from './session';
import { CommitOrder, Conflict, Landed, Landing, MergeOrder, PushOrder } from './task';
import { TerminalColors } from './terminal-colors';
import { UsageRow } from './usage';
import { Conversion, SavedWorkspace, Started, WorkspaceOffer, Worktree } from './workspace';
import { RunningWrite, Write } from './writes';

/** A little more than git itself is given. */
const GIT_SECONDS = 360;

const directory = z.object({ dir: Folder });
const write = directory.extend({ writeId: Id });
const address = session.extend({ url: z.string() });
const ask = z.object({ sessionId: z.string(), askId: z.string() });
const fileToOpen = session.extend({
  path: z.string().max(4096),
  line: z.int().optional(),
  column: z.int().optional(),
  prefersEditor: z.boolean(),
  /** The words that were clicked need not be the path. */
  isBehindLink: z.boolean().optional(),
});
/** What both `recto` and the window ask of a core. An agent can run `recto`, so nothing here speaks for the user. */
const commandRequests = {
  /** A worktree's set-up takes as long as it takes. Each other step has a deadline of its own. */
  'sessions.create': within(
    AS_LONG_AS_IT_TAKES,
    request(
      z.object({
        agent: z.string().optional(),
        dir: Folder.optional(),
        args: z.array(z.string()).default([]),
        /** More arguments, written as in a shell. */
        argumentLine: z.string().default(''),
        /** A new branch, to be checked out in a new worktree. */
        worktree: z.string().optional(),
        prompt: z.string().optional(),
      }),
      z.object({ id: Id }),
    ),
  ),
  'sessions.list': request(nothing, z.array(SessionSummary)),
  'sessions.screen': request(session.extend({ scrollback: z.boolean().optional() }), z.array(z.string())),
  'sessions.send': within(120, request(session.extend({ text: z.string() }))),
  'sessions.wait': within(
    AS_LONG_AS_IT_TAKES,
    request(session.extend({ states: z.array(SessionState).min(1), timeoutMs: z.number().optional() }), SessionState),
  ),
  'sessions.close': within(120, request(session)),
  'sessions.pages': within(120, request(session, z.array(PageSummary))),
  'sessions.review': within(GIT_SECONDS, request(session, PageRef)),
  'review.list': within(GIT_SECONDS, request(session.extend({ since: Since }), ChangeList)),
  'review.handOff': within(
    GIT_SECONDS,
    request(
      session.extend({ to: z.string(), isReview: z.boolean(), isBehind: z.boolean().default(false) }),
      z.object({ id: Id }),
    ),
  ),
  'tasks.conflicts': within(GIT_SECONDS, request(nothing, z.array(Conflict))),
  'asks.list': request(session.partial(), z.array(AskSummary)),
  /** Gives nothing if the user has to agree first. */
  'workspaces.up': within(AS_LONG_AS_IT_TAKES, request(directory, Started.optional())),
  /** A command has deleted or restored this conversation's pages. */
  'history.changed': request(ConversationRef),
};

/** What is asked of the process that hosts a core: the app, or `recto serve`. */
export const processRequests = {
  'app.describe': request(
    nothing,
    z.object({
      hasWindow: z.boolean(),
      /** Only of a core that serves other computers over ssh. */
      build: z.object({ version: z.string(), installedAt: z.number() }).optional(),
    }),
  ),
  'app.open': request(directory.partial()),
  'app.quit': within(120, request(z.object({ stopAgents: z.boolean() }), z.object({ pid: z.int() }))),
};

/** All that `recto` may ask. */
export const controlRequests = { ...commandRequests, ...processRequests, ...hostQuestions };

/** What the window asks of the history process, by way of the core. */
export const historyQuestions = {
  'history.list': request(
    HistoryFilter,
    z.object({ conversations: z.array(ConversationSummary), problems: z.array(z.string()) }),
  ),
  'history.search': request(z.object({ text: z.string(), filter: HistoryFilter, limit: z.int() }), z.array(SearchHit)),
  'history.transcript': request(z.object({ conversation: ConversationRef, place: TranscriptPlace }), Transcript),
  'history.usage': request(nothing, z.array(UsageRow)),
  'history.setArchived': request(z.object({ conversation: ConversationRef, isArchived: z.boolean() })),
  /** Stops the export or deletion under way. */
  'history.cancel': request(nothing),
};

/** What the window asks of a core. */
const windowRequests = {
  ...commandRequests,
  ...historyQuestions,
  'app.state': request(nothing, AppState),
  'app.dismiss': request(z.object({ id: z.int() })),
  'app.restartHost': request(nothing),
  'app.installCommand': request(nothing, z.object({ path: z.string(), isOnPath: z.boolean() })),
  /** Another view is over the tabs, so none of them is being looked at. */
  'app.coverTabs': request(z.object({ isCovered: z.boolean() })),
  'agents.refresh': request(nothing),
  'agents.findVersions': request(nothing),
  'settings.change': request(z.record(z.string(), z.unknown())),

  'workspaces.folders': request(directory, z.object({ folders: z.array(z.string()), isCut: z.boolean() })),
  'workspaces.close': request(directory),
  'workspaces.move': request(directory.extend({ beforeDir: Folder.optional() })),
  'workspaces.offer': request(directory, WorkspaceOffer.optional()),
  'workspaces.decide': request(z.object({ digest: z.string(), isAgreed: z.boolean() })),
  'workspaces.save': request(directory.extend({ removesUnopened: z.boolean().default(false) }), SavedWorkspace),
  'workspaces.import': request(directory.extend({ isWritten: z.boolean() }), Conversion),
  /** With `isAlone`, only the worktree that `dir` is. */
  'worktrees.list': request(directory.extend({ isAlone: z.boolean().optional() }), z.array(Worktree)),
  'worktrees.remove': within(
    AS_LONG_AS_IT_TAKES,
    request(directory.extend({ worktree: Worktree, skipsTeardown: z.boolean().default(false) })),
  ),

  /** Gives false if the user did not agree to the set-up. */
  'tasks.start': within(
    AS_LONG_AS_IT_TAKES,
    request(
      directory.extend({ agents: z.array(z.string()).min(1), prompt: z.string(), branch: z.string().optional() }),
      z.boolean(),
    ),
  ),
  'tasks.skipSetUp': request(directory),
  'tasks.landing': request(session, Landing),
  'tasks.commit': within(AS_LONG_AS_IT_TAKES, request(session.extend(CommitOrder.shape), Landed)),
  'tasks.merge': within(AS_LONG_AS_IT_TAKES, request(session.extend(MergeOrder.shape), Landed)),
  'tasks.push': within(AS_LONG_AS_IT_TAKES, request(session.extend(PushOrder.shape), Landed)),

  // These requests are about one machine, and `dir` is any folder on it.
  'writes.list': request(directory.partial(), z.array(Write)),
  'writes.running': request(directory.partial(), z.array(RunningWrite)),
  'writes.stop': request(write),
  'writes.undo': within(AS_LONG_AS_IT_TAKES, request(write)),
  'writes.redo': within(AS_LONG_AS_IT_TAKES, request(write)),
  /** Gives the folder that holds them. */
  'writes.oldFiles': request(write, Folder),
  'writes.forget': request(write),

  /** By default since the last review, if there was one. `known` is the key of the diff that the window has. */
  'review.read': request(
    session.extend({ scope: Scope.optional(), ignoresWhitespace: z.boolean(), known: z.string().optional() }),
    Changes,
  ),
  'review.blob': request(session.extend({ blob: ObjectId }), bytes),
  /** A file's text, as its hunks show it. With a `path`, `blob` is the snapshot that holds it. */
  'review.text': request(session.extend({ blob: ObjectId, path: z.string().optional() }), z.string()),
  /** Has a partial clone download what this scope needs. */
  'review.fetch': within(AS_LONG_AS_IT_TAKES, request(session.extend({ scope: Scope }))),
  'review.hunks': request(
    session.extend({ ...ChangedFile.pick({ before: true, after: true }).shape, ignoresWhitespace: z.boolean() }),
    z.string(),
  ),
  'review.branches': request(session, z.array(z.string())),
  'review.setBase': request(session.extend({ name: z.string().optional() })),
  'review.markViewed': request(session.extend({ key: z.string(), isViewed: z.boolean() })),
  'review.draft': request(session, ReviewDraft),
  'review.saveDraft': request(session.extend({ draft: ReviewDraft })),
  'review.readImage': request(session.extend({ path: z.string() }), bytes),
  'review.send': request(session.extend({ tree: ObjectId, draft: ReviewDraft })),
  'review.resolve': request(session.extend({ threadId: z.string(), isResolved: z.boolean() })),
  'review.dropFinding': request(session.extend({ findingId: z.string() })),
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

  'sessions.activate': request(session),
  'sessions.foregroundJob': request(session, z.string().optional()),
  'sessions.restart': request(session.extend({ fresh: z.boolean().optional() })),
  'sessions.rename': request(session.extend({ title: z.string().max(200) })),
  'sessions.move': request(session.extend({ beforeId: z.string().optional() })),
  'sessions.reopen': request(nothing),
  'sessions.continueAfterLimit': request(session.extend({ isWanted: z.boolean() })),
  'sessions.split': request(session.extend({ besideId: z.string(), side: Side })),
  'sessions.openShellBeside': request(session.extend({ side: Side })),
  'sessions.turnSplit': request(session),
  'sessions.unsplit': request(session),
  'sessions.setPaused': request(session.extend({ isPaused: z.boolean() })),
  /** The session's tab stays. */
  'sessions.end': request(session),
  'sessions.sleep': request(session),
  'sessions.ignoreMemory': request(session),
  'inbox.dismiss': request(z.object({ key: z.string() })),

  'asks.details': request(ask, z.array(Detail)),
  'asks.decide': request(ask.extend({ isAllowed: z.boolean(), choice: z.string().optional(), reason: z.string() })),
  /** For a plan or a question. A plan's `action` is one of `PLAN_ACTIONS`, and its mode is the field "mode". */
  'asks.answer': request(ask.extend({ revision: z.int(), content: AnswerContent }), Answer),

  'replies.list': request(session, z.array(z.object({ key: z.string(), title: z.string(), at: z.number() }))),
  /** With no key it opens the last, or else the one before the reply that the page `before` shows. */
  'replies.open': request(session.extend({ key: z.string().optional(), before: PageRef.optional() }), PageRef),

  'composer.load': request(session, z.object({ draft: ComposerDraft, history: z.array(z.string()) })),
  'composer.save': request(session.extend({ draft: ComposerDraft })),
  'composer.storeImage': request(session.partial().extend({ name: z.string(), bytes }), Attachment),
  'composer.storeText': request(session.partial().extend({ text: z.string() }), Attachment),
  /** For a session on a host, where a dropped file's own path would lead nowhere. */
  'composer.storeFile': request(session.extend({ name: z.string(), bytes }), Attachment),
  /** Puts it in the agent's own input box, without Enter. */
  'composer.paste': request(session.extend({ draft: ComposerDraft })),
  'composer.send': request(session.extend({ draft: ComposerDraft })),
  'composer.queue': request(session.extend({ draft: ComposerDraft })),
  /** Gives the message's text. */
  'composer.takeBack': request(session.extend({ messageId: z.string() }), z.string()),
  'composer.sendToEach': request(z.object({ ids: z.array(z.string()), text: z.string() }), z.array(Sending)),

  /** The titles of the pages of every open tab. */
  'pages.titles': request(nothing, z.array(z.object({ sessionId: Id, page: PageRef, title: z.string() }))),
  'pages.list': request(ConversationRef, z.array(PageSummary)),
  'pages.welcome': request(nothing, ConversationRef),
  'pages.reportError': request(revision.extend({ message: z.string() })),
  'pages.remove': request(z.object({ page: PageRef })),
  'pages.markRead': request(z.object({ page: PageRef })),
  'pages.saveDraft': request(z.object({ page: PageRef, draft: Draft })),
  'pages.answer': request(revision.extend({ content: AnswerContent }), Answer),
  /** Gives null for a comment whose text was not in its revision's source, as when a script wrote it. */
  'pages.follow': request(
    revision.extend({ comments: z.array(Anchor.extend({ revision: z.int() })) }),
    z.array(Followed.nullable()),
  ),
  /** `scaled` is what the model gets, if the image is too large for it. Gives the path. */
  'pages.storeImage': request(
    z.object({ page: PageRef, name: z.string(), bytes, scaled: bytes.optional() }),
    z.string(),
  ),
  'pages.readImage': request(z.object({ page: PageRef, path: z.string() }), bytes),
  'pages.pasteNotice': request(session.extend({ page: PageRef })),
  'pages.resumeConversation': request(session.extend({ conversation: ConversationRef })),

  'previews.open': request(address),
  /** The user has pressed "Open preview". */
  'previews.agree': request(address),
  'previews.decline': request(session),
  'previews.close': request(session),
  'previews.notes': request(session, PreviewNotes),
  'previews.saveDraft': request(session.extend({ draft: Draft })),
  'previews.forgetSent': request(session),
  'previews.readImage': request(session.extend({ path: z.string() }), bytes),
  'previews.send': request(session.extend({ draft: Draft, errors: z.array(PreviewError) })),

  'history.open': request(directory.extend({ conversation: ConversationRef, isFork: z.boolean() })),
  'history.delete': within(AS_LONG_AS_IT_TAKES, request(ConversationRef, Deletion)),

  'runs.list': request(nothing, z.array(RunSummary)),
  'runs.progress': request(run, z.object({ prompt: z.string(), steps: z.array(RunStep), isCut: z.boolean() })),
  'runs.start': request(
    z.object({ options: RunOptions, prompt: z.string(), argumentLine: z.string(), addDirLine: z.string() }),
    run,
  ),
  'runs.stop': request(run),
  'runs.open': request(run),
  'runs.markSeen': request(run),
  'runs.remove': request(run),
};

/** All that a core does. Those added here take a path or speak for the desktop, so the window cannot ask them itself. */
export const coreRequests = {
  ...windowRequests,
  'app.warn': request(z.object({ text: z.string() })),
  'app.noteFocus': request(z.object({ isWindowInFront: z.boolean() })),
  'app.setColors': request(TerminalColors),
  'app.prepareToQuit': request(z.object({ stopAgents: z.boolean() })),
  'workspaces.open': request(directory),
  'previews.offer': request(address),
  /** Gives the file's whole path, unless it would open in the pane. */
  'files.findForEditor': request(fileToOpen, z.string().optional()),
  /** As `files.open`, for a user who is not at this machine's screen. */
  'files.openInTerminal': request(fileToOpen, PageRef.optional()),
  'previews.noteAddress': request(address),
  'pages.read': request(revision, z.object({ bytes, format: PageFormat, path: z.string() })),
  'pages.render': request(
    comparison,
    OpenedPage.pick({ changes: true, isLead: true, draft: true, answers: true }).extend({ rendered: RenderedPage }),
  ),
  'history.exportTo': request(z.object({ conversation: ConversationRef, path: z.string(), format: ExportFormat })),
  'history.restoreFrom': request(z.object({ path: z.string() }), ConversationRef),
  'runs.logPath': request(run, z.string()),
};

/** All that the window may ask. */
export const requests = {
  ...windowRequests,
  ...processRequests,
  ...hostRequests,
  ...desktopRequests,
  ...previewViewRequests,
};

export type RequestName = keyof typeof requests;
export type RequestInput<Name extends RequestName> = z.input<(typeof requests)[Name]['input']>;
export type RequestOutput<Name extends RequestName> = z.output<(typeof requests)[Name]['output']>;
