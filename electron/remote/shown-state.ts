import type { Tab } from '@shared/app-state';
import { currentStatus } from '@shared/session';
import { fromHost } from './translate';
import { HostState } from './wire';

/** The state of a host that has never been reached. */
export const NO_STATE: HostState = {
  tabs: [],
  workspaces: [],
  tasks: [],
  repositories: [],
  splits: [],
  inbox: [],
  accounts: [],
  canReopen: false,
  liveRuns: 0,
  messages: [],
  homeFolder: '/',
  recentFolders: [],
  waiting: [],
};

/** The tab keeps its last state, since its program is most likely still running. */
function asUnreachable(tab: Tab, host: string): Tab {
  const hold = { reason: `It is stored on ${host}, which is not reachable now.` };
  return {
    ...tab,
    reachable: false,
    unreachable: `${host} is not reachable. This session carries on there. What you type here is not sent.`,
    status: currentStatus(tab.status, Date.now()),
    memoryWarning: undefined,
    isClosing: undefined,
    conversations: tab.conversations.map(({ id }) => ({ id, hold })),
  };
}

/** A host's state with its name on it, and with nothing that points outside its own sessions and workspaces. */
export function shownState(host: string, said: HostState, isConnected: boolean): HostState {
  const state = fromHost(host, HostState, said);
  const ids = new Set(state.tabs.map(({ id }) => id));
  const tabs = state.tabs.map((tab) => ({
    ...(isConnected ? tab : asUnreachable(tab, host)),
    terminalId: tab.terminalId?.replace(/-\d+$/, '') === tab.id ? tab.terminalId : undefined,
    recipientId: ids.has(tab.recipientId ?? '') ? tab.recipientId : undefined,
    parentId: ids.has(tab.parentId ?? '') ? tab.parentId : undefined,
    asks: tab.asks.map((ask) => ({ ...ask, sessionId: tab.id })),
  }));
  return {
    ...state,
    tabs,
    workspaces: state.workspaces.map(({ dir, name }) => ({ dir, name: `${host}: ${name}` })),
    splits: state.splits.filter((split) => split.ids.every((id) => ids.has(id))),
    inbox: state.inbox.filter(({ sessionId }) => !sessionId || ids.has(sessionId)),
    messages: state.messages.map(({ id, text }) => ({ id, text: `${host}: ${text.slice(0, 2000)}` })),
    ...(!isConnected && {
      consent: undefined,
      checkQuestion: undefined,
      ptyHostUpdate: undefined,
      messages: [],
      liveRuns: 0,
    }),
  };
}
