import { homedir } from 'node:os';
import { messageOf } from '@shared/errors';
import { accountsOf } from '../agents/accounts';
import { AgentChoices } from '../agents/agent-choices';
import { AgentRegistry } from '../agents/registry';
import { branchOf, headsOf } from '../git/checkout';
import { BranchWatcher } from '../git/git-branch';
import { repositoryOf } from '../git/git-folder';
import { Snapshots } from '../git/snapshots';
import { logError } from '../system/files/log';
import type { Home } from '../system/home/home';
import { installLaunchers } from '../system/home/launchers';
import type { Environment } from '../system/processes/environment';
import { Writer } from '../writer/writer';
import { Accounts } from './accounts/accounts';
import { Quotas } from './accounts/quotas';
import { Answers } from './answering/answers';
import { Asks } from './asks/asks';
import { Attention } from './attention/attention';
import { Browsing } from './browsing/browsing';
import { Checkouts } from './checkouts/checkouts';
import { Checks } from './checks/checks';
import { CheckoutAnswers } from './delivery/checkout-answers';
import { Delivery } from './delivery/delivery';
import { MessageQueue } from './delivery/message-queue';
import { answerablePage } from './delivery/page-answers';
import { SessionPages } from './delivery/session-pages';
import { sendTerminalOutput } from './delivery/terminal-answers';
import type { FirstPartOptions, FirstParts } from './first-parts';
import { Names } from './history/names';
import { FileLinks } from './links/file-links';
import { Opener } from './opening/opener';
import { WorkingSets } from './opening/working-sets';
import { Origins } from './origins/origins';
import { WorkerRenderer } from './pages/page-renderer';
import { PageStore } from './pages/page-store';
import { openPreviewsFile, Previews } from './previews/previews';
import { PullRequests } from './pull-requests/pull-requests';
import { HistoryProcess } from './recall/history-process';
import { Replies } from './recall/replies';
import { keepTabNames } from './recall/tab-names';
import { Reports } from './reports/reports';
import { Retries } from './retries/retries';
import {
  ReleasedPreview,
  takeReleasedPreviews,
  takeReleasedReverts,
  takeReleasedReviews,
} from './review/released-reviews';
import { buildReview, type ReviewParts } from './review/review-parts';
import { Reviewers } from './reviewers/reviewers';
import { RunBoard } from './runs/run-board';
import { AfterLimit } from './sessions/after-limit';
import { MemoryWatcher } from './sessions/memory';
import { PortWatcher } from './sessions/ports';
import { Restorer } from './sessions/restore';
import type { Session } from './sessions/session';
import { Sessions } from './sessions/sessions';
import { openSessionsFile } from './sessions/sessions-file';
import { keepStateTimes } from './sessions/state-clock';
import { ToolServer } from './sessions/tool-server';
import { redirectTwinTabs } from './sessions/twin-tabs';
import { Viewers } from './sessions/viewers';
import { SettingsStore } from './settings/settings-store';
import { Repositories } from './tasks/repositories';
import { buildTasks, type TaskParts } from './tasks/task-parts';
import { TaskRecords } from './tasks/task-records';
import { Timelines } from './timeline/timelines';
import { Together } from './together/together';
import { Topics } from './topics/topics';
import { Consents } from './workspaces/consents';
import { Trust } from './workspaces/trust';

export interface CoreOptions extends FirstPartOptions {
  /** Puts a file where the user can get it back. */
  trash(path: string): Promise<void>;
  /** False to give each agent's tools a process of their own. */
  hasToolServer?: boolean;
  /** How long a message waits for its turn's snapshot. */
  snapshotHoldMs?: number;
}

/** The request handlers get them all. A part is given only those that it uses. */
export interface Parts extends FirstParts, TaskParts {
  home: Home;
  agents: AgentRegistry;
  settings: SettingsStore;
  agentChoices: AgentChoices;
  accounts: Accounts;
  quotas: Quotas;
  branches: BranchWatcher;
  sessions: Sessions;
  viewers: Viewers;
  checkouts: Checkouts;
  answers: Answers;
  checkoutAnswers: CheckoutAnswers;
  restorer: Restorer;
  ports: PortWatcher;
  memory: MemoryWatcher;
  queue: MessageQueue;
  records: TaskRecords;
  afterLimit: AfterLimit;
  pages: PageStore;
  runs: RunBoard;
  delivery: Delivery;
  sessionPages: SessionPages;
  asks: Asks;
  attention: Attention;
  opener: Opener;
  workingSets: WorkingSets;
  consents: Consents;
  writer: Writer;
  review: ReviewParts;
  links: FileLinks;
  previews: Previews;
  history: HistoryProcess;
  replies: Replies;
  checks: Checks;
  together: Together;
  pullRequests: PullRequests;
  reviewers: Reviewers;
  topics: Topics;
  reports: Reports;
  retries: Retries;
  origins: Origins;
  timelines: Timelines;
  browsing: Browsing;
  /** Hands the reverts that an earlier release stored to the writer, which must have recovered first. */
  takeReverts(): Promise<void>;
}

export async function buildParts(
  { home, trash, hasToolServer = true, snapshotHoldMs }: CoreOptions,
  { messages, host, login }: FirstParts,
): Promise<Parts> {
  const warn = messages.add;
  const { environment: loginEnvironment, shellIn } = login;
  const homeEnvironment = async (): Promise<Environment> => (await shellIn(homedir())).env;
  const [settings, file, records, repositories, previewsFile] = await Promise.all([
    SettingsStore.open(home, warn),
    openSessionsFile(home, warn),
    TaskRecords.open(home, warn),
    Repositories.open(home, warn),
    openPreviewsFile(home, warn),
    installLaunchers(home).catch((error: unknown) => warn(`webpane could not be set up. ${messageOf(error)}`)),
  ]);

  const agents = new AgentRegistry(() => settings.current.customAgents);
  const agentChoices = new AgentChoices(agents, shellIn);
  const renderer = new WorkerRenderer();
  const pages = new PageStore(home, { renderer, warn, trash });
  const runs = new RunBoard(home, warn);
  const toolServer = new ToolServer(home);
  const startToolServer = async (): Promise<void> => (hasToolServer ? toolServer.ready() : undefined);
  const sessions: Sessions = new Sessions({
    startToolServer,
    home,
    host,
    file,
    warn,
    loginEnvironment,
    shellIn,
    agentOf: (id) => agents.forStoredSession(id),
    settings: () => settings.current,
    beforeMessage: (session) => review.turns.hold(session),
    takeLastRequests: (session) =>
      sessionPages.takeLastRequests(session).then(() => checkoutAnswers.keepUnfetched(session)),
  });
  keepStateTimes(sessions);
  const quotas = await Quotas.open(home, sessions, warn);
  const viewers = new Viewers(sessions);
  const checkouts = new Checkouts({
    home,
    warn,
    trash,
    archivedFrom: (root) => records.archived.findLast(({ top }) => top === root)?.id,
  });
  const openCheckout = ({ folders }: Session): void =>
    void (checkouts.ifOpen(folders.checkout) ?? checkouts.open(folders.checkout).catch(logError));
  sessions.on('added', openCheckout).on('session-change', openCheckout);
  const memory = new MemoryWatcher(sessions, () => settings.current.memoryWarningMiB);
  const delivery = new Delivery(sessions, pages);
  const sessionPages = new SessionPages(sessions, pages, delivery, warn);
  // The next `webpane` call is then quick in a shell too.
  sessionPages.on('publish', () => void startToolServer());
  const checkoutAnswers = new CheckoutAnswers({ checkouts, sessions, pages, delivery });
  const asks = new Asks(sessions, pages, warn);
  const history = new HistoryProcess({ home, sessions, pages, loginEnvironment: homeEnvironment });
  const opener = new Opener({
    home,
    sessions,
    settings,
    agents,
    agentChoices,
    runs,
    homeEnvironment,
    accountWith: async (conversation) =>
      accountsOf(conversation.agent, settings.current).length > 0
        ? history.call('accountWith', { conversation })
        : undefined,
    variablesIn: (dir) => records.variablesIn(dir),
  });
  const { openSession } = opener;
  const replies = new Replies(history, pages);
  const consents = new Consents(new Trust(home, warn));
  const snapshots = new Snapshots(home.path('snapshots'), loginEnvironment);
  const environmentIn = async (dir: string): Promise<Environment> => (await shellIn(dir)).env;
  const writer = new Writer({
    folder: home.path('writes'),
    snapshots,
    environmentIn,
    trash,
    warn,
    onFetched: (checkout): void => taskParts.fetching.note(repositoryOf(checkout)),
  });
  const common = { sessions, pages, checkouts, snapshots, writer, loginEnvironment, openSession, warn };
  const review: ReviewParts = buildReview({
    ...common,
    viewers,
    snapshotHoldMs,
    endsOf: (session) => replies.endsOf(session),
    taskBaseIn: (dir) => records.at(dir)?.base,
    landedIn: (repository, base) => records.landedIn(repository, base),
    taskPromptIn: (dir) => records.at(dir)?.prompt,
  });
  const queue = new MessageQueue(sessions, delivery);
  const forTasks = {
    viewers,
    ...common,
    ...{
      home,
      agents,
      settings,
      runs,
      records,
      repositories,
      consents,
      history,
      replies,
      opener,
      queue,
      delivery,
      quotas,
    },
    baseOf: review.changes.baseOf,
    endCheck: (root: string): Promise<void> => checks.end(root),
  };
  const taskParts: TaskParts = buildTasks({
    ...forTasks,
    outcomesIn: (root) => ({ check: checks.of(root), pullRequest: pullRequests.of(root) }),
  });
  const aroundTasks = { ...forTasks, ...taskParts, review, checkoutAnswers, environmentIn };
  const checks: Checks = await Checks.open(aroundTasks);
  const together = await Together.open({ ...aroundTasks, checks });
  const pullRequests: PullRequests = await PullRequests.open({ ...aroundTasks, renderer, messages });
  const { standings } = taskParts.board;
  // The board sees to a task's own turns.
  review.turns.on('ended', ({ folders: { root = '' } }) => records.withTop(root) ?? void standings.lookAt(root));
  review.changes.on('moved', ({ folders }) => void standings.lookAt(folders.root));

  const aroundReview = { ...aroundTasks, checks, renderer, sessionPages };
  const timelines = new Timelines(aroundReview);
  const aroundTimelines = { ...aroundReview, timelines };

  const previews = new Previews({ ...common, file: previewsFile, taskAt: (dir) => records.at(dir)?.top });
  sessionPages.on('preview', (session, url) => void previews.open(session, url, 'program').catch(logError));
  const answers = new Answers({
    page: answerablePage(pages, delivery, asks.carry),
    changes: checkoutAnswers.answerable('changes', review.rounds.send),
    preview: checkoutAnswers.answerable('preview', previews.send),
    check: checkoutAnswers.answerable('check', checks.sending.withDraft),
    terminal: checkoutAnswers.answerable('terminal', sendTerminalOutput),
  });

  const released = { ...common, home, agentNameOf: (id: string) => agents.forStoredSession(id).name };
  const upgrade = async (): Promise<void> => {
    await takeReleasedReviews(released);
    const left = await takeReleasedPreviews(released, ReleasedPreview.array().parse(previewsFile.value.previews ?? []));
    previewsFile.value.previews = left.length > 0 ? left : undefined;
    await previewsFile.save();
  };
  checkouts.upgraded = upgrade().catch((error: unknown) =>
    warn(
      `Some reviews or previews from an earlier Recto are not shown yet. ${messageOf(error)} This is tried again at the next start.`,
    ),
  );
  const takeReverts = (): Promise<void> =>
    checkouts.upgraded.then(() => takeReleasedReverts(released, snapshots, writer));

  const branches = new BranchWatcher(async (root) => {
    const checkout = await snapshots.open(root);
    return (await branchOf(checkout)) ?? (await headsOf(checkout))[0]?.slice(0, 7);
  });
  // A folder may have become a repository, or a worktree may have gone.
  branches.on('change', (dir) => {
    for (const session of sessions.all) if (session.folders.working === dir) void session.locate();
  });
  branches.on('git-ran', (dir) => {
    const atRest = sessions.all.filter(({ folders, state }) => state !== 'working' && folders.working === dir);
    review.tallies.recount(atRest);
    if (atRest.length > 0) standings.lookSoon();
  });

  redirectTwinTabs(sessions, warn);
  keepTabNames(sessions, new Names(home), warn);
  settings.on('change', (changed) => changed.includes('customAgents') && void agentChoices.find().catch(logError));
  // A session that is at work may publish at any moment.
  sessions.on(
    'session-change',
    ({ state, agent }) => state === 'working' && agent.hasConversations && renderer.warmUp(),
  );

  return {
    ...taskParts,
    home,
    agents,
    login,
    messages,
    host,
    settings,
    agentChoices,
    quotas,
    accounts: new Accounts({
      ...aroundTasks,
      taskWaitingOn: (agent, account) =>
        records.unarchived.find(({ waiting }) => waiting?.agent === agent && waiting.account === account)?.branch,
      carry: (conversation, from, to) => history.call('carry', { conversation, from, to }),
    }),
    branches,
    memory,
    queue,
    records,
    sessions,
    viewers,
    checkouts,
    answers,
    checkoutAnswers,
    takeReverts,
    restorer: new Restorer(sessions, viewers, host, warn),
    ports: new PortWatcher(sessions, host),
    afterLimit: new AfterLimit(sessions, warn),
    pages,
    runs,
    delivery,
    sessionPages,
    asks,
    attention: new Attention(sessions, viewers, pages, runs, {
      isAwaitingAnswer: (session) => delivery.isWaiting(session),
      asksOf: (session) => asks.of(session),
      memory,
      ofCheckouts: () => [...checks.needs, ...together.needs, ...pullRequests.needs, ...taskParts.waitingTasks.needs],
    }),
    opener,
    workingSets: new WorkingSets({
      sessions,
      agents,
      consents,
      writer,
      defaultArguments: (agent) => settings.argumentsOf(agent),
      loginEnvironment,
      openSession,
    }),
    consents,
    writer,
    review,
    previews,
    links: new FileLinks({ ...common, editor: () => settings.current.editor }),
    history,
    replies,
    checks,
    together,
    pullRequests,
    reviewers: new Reviewers({ ...aroundTasks, pullRequests }),
    timelines,
    reports: new Reports(aroundReview),
    browsing: new Browsing(aroundReview),
    origins: new Origins(aroundTimelines),
    retries: new Retries(aroundTimelines),
    topics: new Topics({ ...aroundTasks, pullRequests }),
  };
}
