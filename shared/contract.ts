import { z } from 'zod';
import { accountRequests } from './accounts';
import { Answering, Outgoing, Target } from './answering';
import { AppState, Side } from './app-state';
import { AskDetails, AskSummary } from './ask';
import { attemptRequests } from './attempts';
import { browsingRequests } from './browsing';
import { AS_LONG_AS_IT_TAKES, byAskers, forPhones, ownedBy, phoneActs, phoneReads, request } from './calls';
import { checkRequests, sessionCheckRequests } from './check';
import { Attachment, ComposerDraft } from './composer';
import { desktopRequests, previewViewRequests } from './desktop-requests';
import { Edit } from './draft-edits';
import {
  ConversationSummary,
  DeletedConversation,
  Deletion,
  ExportFormat,
  HistoryFilter,
  SearchHit,
  Transcript,
  TranscriptPosition,
} from './history';
import { hostQuestions, hostRequests } from './hosts';
import { Folder, Id, ObjectId } from './ids';
import { Landed, landingRequests } from './landing';
import { newTaskRequests } from './new-task';
import { originRequests } from './origin';
import { Answer, ConversationRef, Followed, OpenedPage, PageAnchor, PageRef, PageSummary } from './page';
import { PageFormat, RenderedPage } from './page-format';
import { pairingRequests } from './pairing';
import { alertRequests, phonePageRequests } from './phone-requests';
import { pullRequestRequests } from './pull-request';
import { bytes, comparison, nothing, revision, run, session, shownTo } from './request-parts';
import { retryRequests } from './retry';
import { BranchCommit, ChangedFile, ChangeList, Changes, Hunk, Scope, Since } from './review';
import { reviewerRequests } from './reviewers';
import { RunOptions, RunStep, RunSummary } from './run';
import { ScreenKey, ShownScreen } from './screen-keys';
import { Sending, SessionState, SessionSummary } from './session';
import { Conflict, TaskView } from './task';
import { TaskWait, WaitView } from './task-wait';
import { TerminalColors } from './terminal-colors';
import { timelineRequests } from './timeline';
import { togetherRequests } from './together';
import { topicRequests } from './topic';
import { UsageRow } from './usage';
import { Look } from './viewers';
import { Conversion, SavedWorkspace, Started, WorkspaceOffer, Worktree } from './workspace';
import { RunningWrite, Write } from './writes';

/** A little more than git itself is given. */
const GIT_SECONDS = 360;
const command = { askers: 'viewers and commands' } as const;
const app = { askers: 'app' } as const;
const bulk = { lane: 'bulk' } as const;
const skipped = { away: 'skipped' } as const;
const handled = { away: 'handled' } as const;
const unhurried = { seconds: AS_LONG_AS_IT_TAKES };

const directory = z.object({ dir: Folder });
/** Any folder on a machine. With none, this machine. */
const machine = directory.partial();
const write = directory.extend({ writeId: Id });
const address = session.extend({ url: z.string() });
const ask = session.extend({ askId: z.string() });
const message = session.extend({ draft: ComposerDraft });
/** A phone's message joins nothing that is typed in the terminal, and takes only attachments that were uploaded. */
const messageToSend = message.extend({ isFromPhone: z.boolean().optional() });
const upload = session.extend({ name: z.string(), bytes });
const page = z.object({ page: PageRef });
const target = z.object({ target: Target });
const conversation = z.object({ conversation: ConversationRef });
const fileToOpen = session.extend({
  path: z.string().max(4096),
  line: z.int().optional(),
  column: z.int().optional(),
  prefersEditor: z.boolean(),
  /** The words that were clicked need not be the path. */
  isBehindLink: z.boolean().optional(),
  ...shownTo,
});

/** `editor` is any name for the one who asks. It comes back in the event that tells the other viewers. */
const answerRequests = ownedBy(
  ({ target }: { target: Target }) => (target.kind === 'page' ? target.page.conversation : { folder: target.checkout }),
  {
    'answers.read': request(target, Answering, { ...handled, ...bulk, ...phoneReads }),
    'answers.edit': request(target.extend({ edits: z.array(Edit), editor: z.string().optional() }), nothing, {
      ...handled,
      ...phoneActs,
    }),
    /** Gives the path to put in the draft. `scaled` is what the model gets, if the image is too large for it. */
    'answers.storeImage': request(
      target.extend({ id: Id, name: z.string(), bytes, scaled: bytes.optional() }),
      z.string(),
      { ...handled, ...bulk, ...phoneActs },
    ),
    'answers.readImage': request(target.extend({ path: z.string() }), bytes, { ...handled, ...bulk, ...phoneReads }),
    /** Gives nothing if there was nothing to tell the agent, or the answer waits here for its host. */
    'answers.send': request(Outgoing, Answer.optional(), { ...handled, ...phoneActs }),
  },
);

const sessionRequests = ownedBy(({ id }: { id: string }) => ({ session: id }), {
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

const folderRequests = ownedBy(({ dir }: { dir?: string }) => ({ folder: dir }), {
  /** A worktree's set-up takes as long as it takes. Each other step has a deadline of its own. */
  'sessions.create': request(
    machine.extend({
      agent: z.string().optional(),
      account: z.string().optional(),
      args: z.array(z.string()).default([]),
      /** More arguments, written as in a shell. */
      argumentLine: z.string().default(''),
      /** The branch of a new task: a new one, one that exists, or a remote's. */
      worktree: z.string().optional(),
      base: z.string().optional(),
      prompt: z.string().optional(),
      plansFirst: z.boolean().optional(),
      /** The session in which `recto new` was run. */
      startedBy: z.string().optional(),
      ...shownTo,
    }),
    z.object({ id: Id, remarks: z.array(z.string()).optional() }),
    { ...command, ...unhurried },
  ),
  /** As `sessions.create`, for a task that waits. It has an `id` if its agent could start at once. */
  'tasks.add': request(
    directory.extend({
      agent: z.string().optional(),
      account: z.string().optional(),
      args: z.array(z.string()).default([]),
      worktree: z.string().optional(),
      base: z.string().optional(),
      prompt: z.string(),
      plansFirst: z.boolean().optional(),
      wait: TaskWait,
      startedBy: z.string().optional(),
    }),
    z.object({
      id: Id.optional(),
      branch: z.string(),
      dir: Folder,
      wait: WaitView.optional(),
      remarks: z.array(z.string()),
    }),
    { ...command, ...unhurried },
  ),
  /** Starts a waiting task, whatever it waits for. */
  'tasks.startNow': request(directory.extend(shownTo), nothing, unhurried),
  'sessions.reopen': request(machine.extend(shownTo)),
  'app.restartPtyHost': request(machine),
  'agents.refresh': request(machine),
  'agents.findVersions': request(machine, nothing, skipped),

  'workspaces.open': request(directory.extend(shownTo)),
  /** Gives nothing if the user has to agree first. */
  'workspaces.up': request(directory.extend(shownTo), Started.optional(), { ...command, ...unhurried }),
  'workspaces.folders': request(directory, z.object({ folders: z.array(z.string()), isCut: z.boolean() })),
  'workspaces.close': request(directory),
  'workspaces.move': request(directory.extend({ beforeDir: Folder.optional() })),
  'workspaces.offer': request(directory, WorkspaceOffer.optional(), skipped),
  'workspaces.decide': request(directory.extend({ digest: z.string(), isAgreed: z.boolean() })),
  'workspaces.save': request(directory.extend({ removesUnopened: z.boolean().default(false) }), SavedWorkspace),
  'workspaces.import': request(directory.extend({ isWritten: z.boolean() }), Conversion),
  /** With `isAlone`, only the worktree that `dir` is. */
  'worktrees.list': request(directory.extend({ isAlone: z.boolean().optional() }), z.array(Worktree)),
  'worktrees.remove': request(
    directory.extend({ worktree: Worktree, skipsTeardown: z.boolean().default(false), ...shownTo }),
    nothing,
    unhurried,
  ),

  ...accountRequests,
  ...newTaskRequests,
  ...landingRequests,
  ...attemptRequests,
  ...checkRequests,
  ...togetherRequests,
  ...pullRequestRequests,
  ...reviewerRequests,
  ...topicRequests,
  /** Gives the task's lead, running. If it has no session, its last conversation is resumed. */
  'tasks.open': request(directory, z.object({ id: Id }), { seconds: 120, ...phoneActs }),
  /** Gives the checkout's lead a message, and brings a task's conversation back for it if need be. */
  'tasks.tell': request(directory.extend({ text: z.string(), ...shownTo }), nothing, { seconds: 120 }),
  /** `commit` is the base's latest, as the user saw it. */
  'tasks.update': request(directory.extend({ commit: ObjectId }), Landed, unhurried),
  'tasks.archive': request(
    directory.extend({ skipsTeardown: z.boolean().default(false), ...shownTo }),
    nothing,
    unhurried,
  ),
  'tasks.bringBack': request(directory.extend({ taskId: Id, ...shownTo }), nothing, unhurried),
  /** For these two, `dir` is a repository. */
  'tasks.fetch': request(directory, nothing, unhurried),
  'tasks.keepFetching': request(directory.extend({ isWanted: z.boolean() })),
  'history.open': request(directory.extend({ ...conversation.shape, isFork: z.boolean(), ...shownTo })),

  'writes.list': request(machine, z.array(Write), bulk),
  'writes.running': request(machine, z.array(RunningWrite), bulk),
  'writes.stop': request(write),
  'writes.undo': request(write, nothing, unhurried),
  'writes.redo': request(write, nothing, unhurried),
  /** Gives the folder that holds them. */
  'writes.oldFiles': request(write, Folder),
  'writes.forget': request(write),
});

const conversationRequests = {
  ...ownedBy(({ host }: ConversationRef) => ({ host }), {
    'pages.list': request(ConversationRef, z.array(PageSummary), { ...handled, ...phoneReads }),
    'history.delete': request(ConversationRef, Deletion, unhurried),
    /** Restores it from the archive that its deletion left. */
    'history.undelete': request(ConversationRef, nothing, unhurried),
    /** A command has deleted or restored this conversation's pages. */
    'history.changed': request(ConversationRef, nothing, command),
  }),
  ...ownedBy(({ host }: { host?: string }) => ({ host }), {
    'history.deleted': request(ConversationRef.pick({ host: true }), z.array(DeletedConversation), {
      ...bulk,
      ...unhurried,
    }),
  }),
  ...ownedBy(({ conversation }: { conversation: ConversationRef }) => conversation, {
    'history.transcript': request(conversation.extend({ position: TranscriptPosition }), Transcript, bulk),
    'history.setArchived': request(conversation.extend({ isArchived: z.boolean() })),
    'history.exportTo': request(conversation.extend({ path: z.string(), format: ExportFormat }), nothing, app),
  }),
  ...ownedBy(({ page }: { page: PageRef }) => page.conversation, {
    'pages.read': request(revision, z.object({ bytes, format: PageFormat, path: z.string() }), {
      ...app,
      ...handled,
      ...bulk,
    }),
    'pages.render': request(
      comparison,
      OpenedPage.pick({ changes: true, isFirstScreen: true }).extend({ rendered: RenderedPage }),
      { ...app, ...handled, ...bulk },
    ),
    'pages.reportError': request(revision.extend({ message: z.string() })),
    'pages.remove': request(page),
    'pages.markRead': request(page, nothing, { ...skipped, ...phoneActs }),
    /** Gives null for a comment whose text was not in its revision's source, as when a script wrote it. */
    'pages.follow': request(
      revision.extend({ comments: z.array(PageAnchor.extend({ revision: z.int() })) }),
      z.array(Followed.nullable()),
      phoneReads,
    ),
  }),
};

const runRequests = {
  ...ownedBy(({ id }: { id: string }) => ({ run: id }), {
    'runs.progress': request(run, z.object({ prompt: z.string(), steps: z.array(RunStep), isCut: z.boolean() }), bulk),
    'runs.stop': request(run),
    'runs.open': request(run.extend(shownTo)),
    'runs.markSeen': request(run),
    'runs.remove': request(run),
    'runs.logPath': request(run, z.string(), app),
  }),
  ...ownedBy(({ options }: { options: { dir: string } }) => ({ folder: options.dir }), {
    'runs.start': request(
      z.object({ options: RunOptions, prompt: z.string(), argumentLine: z.string(), addDirLine: z.string() }),
      run,
    ),
  }),
};

const thisMachineRequests = ownedBy(() => ({}), {
  'app.warn': request(z.object({ text: z.string() }), nothing, app),
  'app.installCommand': request(nothing, z.object({ path: z.string(), isOnPath: z.boolean() })),
  'settings.change': request(z.record(z.string(), z.unknown())),
  'pages.welcome': request(nothing, ConversationRef),
  'history.restoreFrom': request(z.object({ path: z.string() }), ConversationRef, app),
});

/** The requests that one machine carries out. */
export const routedRequests = {
  ...answerRequests,
  ...sessionRequests,
  ...folderRequests,
  ...conversationRequests,
  ...browsingRequests,
  ...retryRequests,
  ...originRequests,
  ...timelineRequests,
  ...runRequests,
  ...thisMachineRequests,
};

/** The requests that concern every machine, or whose owner only the joined state tells. The fleet has a handler for each. */
export const joinedRequests = {
  'app.state': request(nothing, AppState),
  'app.dismiss': request(z.object({ id: z.int() })),
  'app.setColors': request(TerminalColors, nothing, app),
  'app.prepareToQuit': request(z.object({ stopAgents: z.boolean() }), nothing, app),
  'viewers.look': request(Look, nothing, app),
  'inbox.dismiss': request(z.object({ key: z.string() }), nothing, phoneActs),
  'sessions.list': request(nothing, z.array(SessionSummary), command),
  'asks.list': request(session.partial(), z.array(AskSummary), command),
  /** It reads each open task afresh. */
  'tasks.list': request(z.object({ withArchived: z.boolean() }), z.array(TaskView), {
    ...command,
    ...bulk,
    seconds: GIT_SECONDS,
  }),
  /** The latest first. */
  'tasks.archived': request(nothing, z.array(TaskView), bulk),
  'tasks.conflicts': request(nothing, z.array(Conflict), { ...command, seconds: GIT_SECONDS }),
  'composer.sendToEach': request(z.object({ ids: z.array(z.string()), text: z.string() }), z.array(Sending), phoneActs),
  /** The titles of the pages of every open tab. */
  'pages.titles': request(nothing, z.array(page.extend({ sessionId: Id, title: z.string() }))),
  'runs.list': request(nothing, z.array(RunSummary), bulk),
  'history.list': request(
    HistoryFilter,
    z.object({ conversations: z.array(ConversationSummary), problems: z.array(z.string()) }),
    bulk,
  ),
  'history.search': request(
    z.object({ text: z.string(), filter: HistoryFilter, limit: z.int() }),
    z.array(SearchHit),
    bulk,
  ),
  'history.usage': request(nothing, z.array(UsageRow), bulk),
  /** Stops the export or deletion under way. */
  'history.cancel': request(nothing),
};

/** All that a core does. */
export const coreRequests = { ...routedRequests, ...joinedRequests };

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
  'app.open': request(machine),
  'app.quit': request(z.object({ stopAgents: z.boolean() }), z.object({ pid: z.int() }), { seconds: 120 }),
};

const [commandRequests] = byAskers(coreRequests, 'viewers and commands');
const [, viewerRequests] = byAskers(coreRequests, 'app');

/** All that `recto` may ask. An agent can run it, so nothing here speaks for the user. */
export const controlRequests = { ...commandRequests, ...processRequests, ...hostQuestions };

/** What a phone may ask of a core. */
export const phoneCoreRequests = forPhones(viewerRequests);

/** All that a phone may ask. */
export const phoneRequests = { ...phoneCoreRequests, ...phonePageRequests, ...alertRequests };

/** All that the window may ask. */
export const requests = {
  ...viewerRequests,
  ...processRequests,
  ...hostRequests,
  ...pairingRequests,
  ...desktopRequests,
  ...previewViewRequests,
};

type OfAnyViewer = typeof requests & typeof phonePageRequests & typeof alertRequests;
export type RequestName = keyof OfAnyViewer;
export type RequestInput<Name extends RequestName> = z.input<OfAnyViewer[Name]['input']>;
export type RequestOutput<Name extends RequestName> = z.output<OfAnyViewer[Name]['output']>;
