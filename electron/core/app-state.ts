import { homedir } from 'node:os';
import type { AppState, Tab } from '@shared/app-state';
import { isForReading } from '@shared/page';
import type { SessionSummary } from '@shared/session';
import { activityLineOf } from './attention/activity-line';
import type { Parts } from './parts';
import type { Session } from './sessions/session';
import { workingDirOf } from './sessions/session-record';
import { type Findings, summaryOf, viewOf } from './sessions/session-view';
import { nameWorkspaces } from './workspaces/names';

type Shown = Pick<
  Parts,
  | 'sessions'
  | 'pages'
  | 'delivery'
  | 'asks'
  | 'ports'
  | 'branches'
  | 'attention'
  | 'runs'
  | 'consents'
  | 'tasks'
  | 'conflicts'
  | 'agentChoices'
  | 'settings'
  | 'messages'
  | 'restorer'
  | 'memory'
  | 'queue'
  | 'previews'
  | 'review'
>;

function findingsOn({ asks, branches, conflicts, memory, review }: Shown, session: Session): Findings {
  return {
    ports: session.ports,
    activity: activityLineOf(session, asks.of(session)),
    branch: branches.of(workingDirOf(session.record)) ?? null,
    changes: review.tallies.of(session).changes,
    conflicts: conflicts.of(session),
    memoryBytes: memory.of(session)?.bytes ?? null,
  };
}

/** For `recto ls`. */
export async function listSessions(parts: Shown): Promise<SessionSummary[]> {
  const { sessions, ports, memory, branches, review } = parts;
  await Promise.all([
    ports.look(),
    memory.lookIfStale(),
    branches.follow(sessions.all.map(({ record }) => workingDirOf(record))),
  ]);
  const summaries = sessions.all.map((session) => summaryOf(session, findingsOn(parts, session)));
  await review.turns.settled();
  return summaries;
}

function tabOf(parts: Shown, session: Session): Tab {
  const { pages, delivery, asks, tasks, memory, queue, review } = parts;
  const present =
    pages.ifOpen(session.conversation)?.records.present.filter(([, record]) => isForReading(record)) ?? [];
  return {
    ...viewOf(session, { ...findingsOn(parts, session), memoryBytes: memory.of(session)?.shownBytes ?? null }),
    hasPages: present.length > 0,
    unreadPages: present.filter(([, { unread }]) => unread).length,
    preview: parts.previews.of(session),
    queue: queue.of(session),
    turnFiles: review.tallies.of(session).turnFiles,
    memoryWarning: memory.warningFor(session),
    awaitsAnswer: delivery.isWaiting(session),
    asks: asks.of(session),
    isSetUp: tasks.waitingOn(session) !== undefined,
    conversations: session.conversations.map((each) => ({ id: each.id, hold: delivery.holdOf(session, each) })),
  };
}

export function appStateOf(parts: Shown): AppState {
  const { sessions } = parts;
  const { activeId, activeWorkspace, workspaces } = sessions.layout;
  return {
    tabs: sessions.all.map((session) => tabOf(parts, session)),
    activeId,
    workspaces: nameWorkspaces(workspaces),
    activeWorkspace,
    splits: sessions.layout.splits,
    inbox: parts.attention.items,
    canReopen: sessions.closed.length > 0,
    liveRuns: parts.runs.liveCount,
    consent: parts.consents.shown,
    agents: parts.agentChoices.all,
    settings: parts.settings.current,
    terminalTheme: parts.settings.terminalTheme,
    messages: parts.messages.shown,
    hostUpdate: parts.restorer.hostUpdate,
    homeFolder: homedir(),
    hosts: [],
  };
}
