import { homedir } from 'node:os';
import type { AppState, Tab } from '@shared/app-state';
import type { Parts } from './parts';
import type { Session } from './sessions/session';
import { viewOf } from './sessions/session-view';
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
>;

function tabOf({ pages, delivery, asks, ports, tasks, conflicts }: Shown, session: Session): Tab {
  return {
    ...viewOf(session, ports.of(session)),
    unreadPages: pages.ifOpen(session.conversation)?.records.present.filter(([, { unread }]) => unread).length ?? 0,
    awaitsAnswer: delivery.isWaiting(session),
    asks: asks.of(session),
    conflicts: conflicts.of(session),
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
    branch: parts.branches.branch,
    inbox: parts.attention.items,
    canReopen: sessions.closed.length > 0,
    liveRuns: parts.runs.liveCount,
    consent: parts.consents.shown,
    agents: parts.agentChoices.all,
    settings: parts.settings.current,
    messages: parts.messages.shown,
    hostUpdate: parts.restorer.hostUpdate,
    homeFolder: homedir(),
  };
}
