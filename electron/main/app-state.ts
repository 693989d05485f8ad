import { homedir } from 'node:os';
import type { AppState, Tab } from '@shared/app-state';
import type { Session } from '../core/sessions/session';
import { viewOf } from '../core/sessions/session-view';
import { nameWorkspaces } from '../core/workspaces/workspaces';
import type { Recto } from './recto';

function tabOf({ pages, delivery }: Recto, session: Session): Tab {
  let unreadPages = 0;
  for (const record of pages.ifOpen(session.folder)?.records.values() ?? []) if (record.unread) unreadPages++;
  return {
    ...viewOf(session),
    unreadPages,
    awaitsAnswer: delivery.isWaiting(session),
    conversations: session.folders.map((folder) => ({ id: folder.id, hold: delivery.holdOf(session, folder) })),
  };
}

export function appStateOf(recto: Recto): AppState {
  const { sessions, host, restorer } = recto;
  const { activeId, activeWorkspace, workspaces, closed } = sessions.stored;
  return {
    tabs: sessions.all.map((session) => tabOf(recto, session)),
    activeId,
    workspaces: nameWorkspaces(workspaces),
    activeWorkspace,
    branch: recto.branches.branch,
    inbox: recto.attention.items,
    canReopen: closed.length > 0,
    liveRuns: recto.runs.liveCount,
    consent: recto.workingSets.consent,
    agents: recto.agentChoices.all,
    settings: recto.settings,
    messages: recto.messages.shown,
    hostUpdate: host.outdated && { sessions: host.outdated.welcome.running.length, busy: restorer.busy },
    homeFolder: homedir(),
  };
}
