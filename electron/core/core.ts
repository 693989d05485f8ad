import { EventEmitter } from 'node:events';
import { messageOf } from '@shared/errors';
import type { CoreEvents } from '@shared/events';
import type { StreamMessage } from '@shared/terminal-stream';
import { splitOffPrompt } from '../agents/arguments';
import { TerminalView } from '../pty-host/terminal-view';
import { logError } from '../system/files/log';
import { runHook } from '../system/home/hooks';
import { sweepRuntimes } from '../system/home/runtime';
import type { Environment } from '../system/processes/environment';
import { batch } from '../system/scheduling';
import { appStateOf } from './app-state';
import { fireHooksOnEvents } from './attention/event-hooks';
import { type FirstParts, startFirstParts } from './first-parts';
import { followPages } from './pages/page-events';
import { buildParts, type CoreOptions, type Parts } from './parts';
import { accountHandlers } from './requests/accounts';
import { answerHandlers } from './requests/answers';
import { appHandlers } from './requests/app';
import { askHandlers } from './requests/asks';
import { attemptHandlers } from './requests/attempts';
import { browsingHandlers } from './requests/browsing';
import { checkHandlers } from './requests/checks';
import { composerHandlers } from './requests/composer';
import { fileHandlers } from './requests/files';
import type { CoreHandlers } from './requests/handlers';
import { historyHandlers } from './requests/history';
import { landingHandlers } from './requests/landing';
import { newTaskHandlers } from './requests/new-task';
import { originHandlers } from './requests/origins';
import { pageHandlers } from './requests/pages';
import { previewHandlers } from './requests/previews';
import { pullRequestHandlers } from './requests/pull-requests';
import { retryHandlers } from './requests/retries';
import { reviewHandlers } from './requests/review';
import { reviewerHandlers } from './requests/reviewers';
import { runHandlers } from './requests/runs';
import { sessionHandlers } from './requests/sessions';
import { taskHandlers } from './requests/tasks';
import { timelineHandlers } from './requests/timeline';
import { togetherHandlers } from './requests/together';
import { topicHandlers } from './requests/topics';
import { workspaceHandlers } from './requests/workspaces';
import { writeHandlers } from './requests/writes';
import { launchOf } from './sessions/session-record';
import { sweepUploads } from './sessions/uploads';

export { Home } from '../system/home/home';

/** As a key, in the old encoding or in kitty's, and not within a paste. */
const ENTER = /\r$|\x1b\[13[;u]/;
const SWEEP_MS = 6 * 3_600_000;

/** Everything about one machine's work, as one table of requests and one of events. It lasts as long as its process. */
export interface Core {
  requests: CoreHandlers;
  events: EventEmitter<CoreEvents>;
  /** Resolves once it is known what became of the stored sessions, or that the PTY host does not say. */
  restored: Promise<void>;
  loginEnvironment(): Promise<Environment>;
  viewTerminal(
    terminalId: string,
    onMessage: (message: StreamMessage) => void,
  ): Pick<TerminalView, 'send' | 'close' | 'closed'>;
}

/** The caller must hold the data folder's lock. */
export async function openCore(options: CoreOptions, first: FirstParts = startFirstParts(options)): Promise<Core> {
  const parts = await buildParts(options, first);
  return {
    requests: handlersOf(parts),
    events: eventsOf(parts),
    restored: restore(parts),
    loginEnvironment: parts.login.environment,
    viewTerminal(terminalId, onMessage) {
      const view = new TerminalView(parts.host, terminalId, onMessage);
      return {
        closed: view.closed,
        close: () => view.close(),
        send(message) {
          view.send(message);
          if (message.type === 'resize') parts.sessions.layout.noteTerminalSize(message);
          const session =
            message.type === 'input' && ENTER.test(message.data) && parts.sessions.find(launchOf(terminalId).sessionId);
          if (session) parts.review.turns.expect(session);
        },
      };
    },
  };
}

function handlersOf(parts: Parts): CoreHandlers {
  return {
    ...appHandlers(parts),
    ...accountHandlers(parts),
    ...answerHandlers(parts),
    ...sessionHandlers(parts),
    ...composerHandlers(parts),
    ...pageHandlers(parts),
    ...askHandlers(parts),
    ...historyHandlers(parts),
    ...runHandlers(parts),
    ...workspaceHandlers(parts),
    ...writeHandlers(parts),
    ...reviewHandlers(parts),
    ...taskHandlers(parts),
    ...newTaskHandlers(parts),
    ...landingHandlers(parts),
    ...attemptHandlers(parts),
    ...checkHandlers(parts),
    ...togetherHandlers(parts),
    ...pullRequestHandlers(parts),
    ...reviewerHandlers(parts),
    ...topicHandlers(parts),
    ...previewHandlers(parts),
    ...fileHandlers(parts),
    ...retryHandlers(parts),
    ...originHandlers(parts),
    ...timelineHandlers(parts),
    ...browsingHandlers(parts),
  };
}

function eventsOf(parts: Parts): EventEmitter<CoreEvents> {
  const { host, messages, settings, agentChoices, branches, sessions, restorer, ports, pages, runs } = parts;
  const { delivery, sessionPages, asks, attention, consents, newTasks, history } = parts;
  const events = new EventEmitter<CoreEvents>();

  let lastState = '';
  const tellSoon = batch(() => {
    void branches.follow(sessions.all.map(({ folders }) => folders.working));
    const inbox = attention.update();
    const state = appStateOf(parts);
    const text = JSON.stringify(state);
    if (text !== lastState) events.emit('state', state);
    lastState = text;
    events.emit('inbox', inbox);
  }, 0);
  const shown = [
    messages,
    settings,
    agentChoices,
    branches,
    sessions,
    restorer,
    ports,
    pages,
    runs,
    delivery,
    sessionPages,
    asks,
    parts.viewers,
    consents,
    newTasks,
    parts.board,
    parts.waitingTasks,
    parts.quotas,
    parts.fetching,
    parts.checks,
    parts.together,
    parts.pullRequests,
    parts.memory,
    parts.checkouts,
    parts.review.tallies,
  ];
  for (const part of shown as EventEmitter[]) part.on('change', tellSoon);

  followPages(pages, (change) => events.emit('pages', change));
  parts.answers.on('change', (editor) => events.emit('answers', { editor }));
  pages.on(
    'change',
    batch(() => events.emit('answers', {}), 0),
  );
  sessions.on('show', (invitation) => events.emit('show', invitation));
  runs.on('change', () => events.emit('runs', undefined));
  history.on('activity', (activity) => events.emit('history', activity));
  host.on('copy', (terminalId, text) => {
    // Only the tab in front: a program in another must not replace what the user has just copied.
    const front = parts.viewers.fronts.find(({ terminal }) => terminal?.id === terminalId);
    if (front) events.emit('copy', { id: front.id, text });
  });
  return events;
}

async function restore(parts: Parts): Promise<void> {
  const { home, login, messages, settings, agentChoices, sessions, restorer, pages, runs, delivery } = parts;
  const { board, archive, writer, checkouts, takeReverts } = parts;
  agentChoices.find().catch(logError);
  fireHooksOnEvents(sessions, pages, delivery, (event) => {
    login
      .environment()
      .then((env) => runHook(settings.current.hooks, event, home, env))
      .catch((error: unknown) => messages.add(messageOf(error)));
  });
  archive.recovery = writer.recover();
  archive.recovery.then(takeReverts).catch(logError);
  await restorer.restore();
  runs.load().catch(logError);
  archive.recovery.then(() => parts.waitingTasks.begin()).catch(logError);
  parts.checks.takeUp().catch(logError);
  const reconcile = (): void => void archive.reconcile().catch(logError);
  board.standings.on('unreadable', reconcile).lookSoon();
  const sweep = (): void => {
    const records = [...sessions.all.map(({ record }) => record), ...sessions.closed];
    const ofSessions = records.flatMap(({ draft, queued }) => [
      ...draft.images.map(({ path }) => path),
      ...queued.flatMap(({ text }) => text.split('\n')),
    ]);
    const ofTasks = parts.records.unarchived.flatMap(({ waiting }) => splitOffPrompt(waiting?.args ?? []).images);
    const inUse = [...ofSessions, ...ofTasks].map((path) => ({ path }));
    sweepUploads(home, inUse).catch(logError);
    sweepRuntimes(home).catch(logError);
    writer.sweep().then(reconcile).catch(logError);
    checkouts.sweep().catch(logError);
    parts.together.sweep().catch(logError);
  };
  sweep();
  setInterval(sweep, SWEEP_MS);
}
