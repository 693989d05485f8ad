import { type AppState, byUrgency, type InboxItem, MachineState, type Tab } from '@shared/app-state';
import type { Host } from './host';
import type { Hosts } from './hosts';

/** Joins this machine's state and the hosts' into the one that the window shows, and knows whose each thing is. */
export class Overview {
  private readonly messageIds = new Map<string, { id: number; host: Host; ownId: number }>();
  private lastMessageId = 0;

  constructor(
    private readonly hosts: Pick<Hosts, 'all'>,
    public local: AppState,
  ) {}

  /** This machine's sessions come first, so no host can take one's keys or requests by claiming its id. */
  ownerOf(isIt: (tab: Tab) => boolean): { host?: Host; tab?: Tab } {
    for (const host of [undefined, ...this.hosts.all]) {
      const tab = (host?.state ?? this.local).tabs.find(isIt);
      if (tab) return { host, tab };
    }
    return {};
  }

  /** Undefined for a session of this machine's. */
  hostOf(sessionId: string | undefined): Host | undefined {
    return this.ownerOf(({ id }) => id === sessionId).host;
  }

  ownerOfItem(isIt: (item: InboxItem) => boolean): Host | undefined {
    return this.local.inbox.some(isIt) ? undefined : this.hosts.all.find(({ state }) => state.inbox.some(isIt));
  }

  ownerOfMessage(id: number): { host: Host; ownId: number } | undefined {
    return [...this.messageIds.values()].find((each) => each.id === id);
  }

  /** The hosts' items that the user is not looking at. */
  waitingIn({ inbox }: AppState): InboxItem[] {
    const own = new Set(this.local.inbox.map(({ key }) => key));
    const keys = new Set(this.hosts.all.flatMap(({ state }) => state.waiting));
    return inbox.filter(({ key }) => keys.has(key) && !own.has(key));
  }

  get merged(): AppState {
    const { local } = this;
    const merged = {
      ...local,
      hosts: this.hosts.all.map(({ view, state }) => ({ ...view, machine: MachineState.parse(state) })),
    };
    const taken = new Set([...local.tabs.map(({ id }) => id), ...local.inbox.map(({ key }) => key)]);
    const isFirst = (id: string): boolean => !taken.has(id) && Boolean(taken.add(id));
    for (const host of this.hosts.all) {
      const { state } = host;
      const tabs = state.tabs.filter(({ id }) => isFirst(id));
      const isOwn = (id: string | undefined): boolean => tabs.some((tab) => tab.id === id);
      const inbox = state.inbox
        .filter(({ key, sessionId }) => (!sessionId || isOwn(sessionId)) && isFirst(key))
        .map((item) => ({ ...item, limited: item.limited?.filter(isOwn) }));
      merged.tabs = [...merged.tabs, ...tabs];
      merged.workspaces = [...merged.workspaces, ...state.workspaces];
      merged.tasks = [
        ...merged.tasks,
        ...state.tasks.map((task) => ({
          ...task,
          leadId: isOwn(task.leadId) ? task.leadId : undefined,
          sessions: task.sessions.filter(isOwn),
        })),
      ];
      merged.repositories = [...merged.repositories, ...state.repositories];
      merged.splits = [...merged.splits, ...state.splits.filter(({ ids }) => ids.every(isOwn))];
      merged.inbox = [...merged.inbox, ...inbox].sort(byUrgency);
      merged.liveRuns += Math.max(0, state.liveRuns);
    }
    return { ...merged, messages: [...local.messages, ...this.hostMessages()] };
  }

  /** The hosts' messages get ids below zero, which this machine's never have. */
  private hostMessages(): AppState['messages'] {
    const before = new Map(this.messageIds);
    this.messageIds.clear();
    return this.hosts.all.flatMap((host) =>
      host.state.messages.map(({ id: ownId, text }) => {
        const key = `${ownId} ${host.name}`;
        const id = before.get(key)?.id ?? --this.lastMessageId;
        this.messageIds.set(key, { id, host, ownId });
        return { id, text };
      }),
    );
  }
}
