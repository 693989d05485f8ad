import { homedir } from 'node:os';
import type { AppState, Tab } from '@shared/app-state';
import { isForReading } from '@shared/page';
import type { SessionSummary } from '@shared/session';
import { activityLineOf } from './attention/activity-line';
import type { Parts } from './parts';
import { recipientFor } from './sessions/lead';
import type { Session } from './sessions/session';
import { type Findings, summaryOf, viewOf } from './sessions/session-view';
import { nameWorkspaces } from './workspaces/names';

function findingsOn({ asks, branches, board, memory, review }: Parts, session: Session): Findings {
  return {
    ports: session.ports,
    activity: activityLineOf(session, asks.of(session)),
    branch: branches.of(session.folders.working) ?? null,
    changes: review.tallies.of(session).changes,
    conflicts: board.conflictsIn(session.folders.root),
    memoryBytes: memory.of(session)?.bytes ?? null,
  };
}

/** For `recto ls`. */
export async function listSessions(parts: Parts): Promise<SessionSummary[]> {
  const { sessions, ports, memory, branches, review } = parts;
  await Promise.all([
    ports.look(),
    memory.lookIfStale(),
    branches.follow(sessions.all.map(({ folders }) => folders.working)),
  ]);
  const summaries = sessions.all.map((session) => summaryOf(session, findingsOn(parts, session)));
  await review.turns.settled();
  return summaries;
}

function tabOf(parts: Parts, session: Session): Tab {
  const { sessions, pages, delivery, asks, newTasks, memory, queue, review, previews } = parts;
  const { checkout } = session.folders;
  const present =
    pages.ifOpen(session.conversation)?.records.present.filter(([, record]) => isForReading(record)) ?? [];
  const isWaiting = delivery.isWaiting(session);
  const hasUsedWebpane = previews.hasOffered(session) || present.some(([, { origin }]) => !origin);
  return {
    ...viewOf(session, { ...findingsOn(parts, session), memoryBytes: memory.of(session)?.shownBytes ?? null }),
    checkout,
    recipientId: recipientFor(session, sessions.inCheckout(checkout), { isWaiting, hasUsedWebpane })?.id,
    task: parts.leads.taskOf(session)?.top,
    parentId: sessions.find(session.record.parentId)?.id,
    isClosing: sessions.isClosing(session) || undefined,
    hasPages: present.length > 0,
    unreadPages: present.filter(([, { unread, hasUnreadReplies }]) => unread || hasUnreadReplies).length,
    preview: previews.of(session),
    check: parts.checks.of(checkout),
    pullRequest: parts.pullRequests.of(checkout),
    queue: queue.of(session),
    turnFiles: review.tallies.of(session).turnFiles,
    memoryWarning: memory.warningFor(session),
    awaitsAnswer: isWaiting,
    asks: asks.of(session),
    isSetUp: newTasks.waitingOn(session) !== undefined,
    conversations: session.conversations.map((each) => ({ id: each.id, hold: delivery.holdOf(session, each) })),
  };
}

export function appStateOf(parts: Parts): AppState {
  const { sessions } = parts;
  return {
    tabs: sessions.all.map((session) => tabOf(parts, session)),
    workspaces: nameWorkspaces(sessions.layout.workspaces),
    tasks: parts.board.open,
    repositories: parts.fetching.repositories.map((each) => ({ ...each, together: parts.together.of(each.dir) })),
    splits: sessions.layout.splits,
    inbox: parts.attention.items,
    canReopen: sessions.closed.length > 0,
    liveRuns: parts.runs.liveCount,
    consent: parts.consents.shown,
    checkQuestion: parts.checks.agreements.question,
    agents: parts.agentChoices.all,
    accounts: parts.accounts.views,
    settings: parts.settings.current,
    terminalTheme: parts.settings.terminalTheme,
    messages: parts.messages.shown,
    ptyHostUpdate: parts.restorer.ptyHostUpdate,
    homeFolder: homedir(),
    hosts: [],
  };
}
