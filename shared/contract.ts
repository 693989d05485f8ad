import { z } from 'zod';
import { Answering, Outgoing, Target } from './answering';
import { AppState } from './app-state';
import { AskSummary } from './ask';
import { browsingRequests } from './browsing';
import { byAskers, forPhones, ownedBy, phoneActs, phoneReads, request } from './calls';
import { desktopRequests, previewViewRequests } from './desktop-requests';
import { Edit } from './draft-edits';
import { folderRequests } from './folder-requests';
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
import { Id } from './ids';
import { originRequests } from './origin';
import { Answer, ConversationRef, Followed, OpenedPage, PageAnchor, type PageRef, PageSummary } from './page';
import { PageFormat, RenderedPage } from './page-format';
import { pairingRequests } from './pairing';
import { alertRequests, phonePageRequests } from './phone-requests';
import {
  app,
  bulk,
  bytes,
  command,
  comparison,
  conversation,
  GIT_SECONDS,
  handled,
  machine,
  nothing,
  page,
  revision,
  run,
  session,
  shownTo,
  skipped,
  unhurried,
} from './request-parts';
import { retryRequests } from './retry';
import { RunOptions, RunStep, RunSummary } from './run';
import { Sending, SessionSummary } from './session';
import { sessionRequests } from './session-requests';
import { Conflict, TaskView } from './task';
import { TerminalColors } from './terminal-colors';
import { timelineRequests } from './timeline';
import { UsageRow } from './usage';
import { Look } from './viewers';

const target = z.object({ target: Target });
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
  'app.note': request(z.object({ text: z.string() }), nothing, app),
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
