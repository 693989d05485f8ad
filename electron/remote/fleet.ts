import { EventEmitter } from 'node:events';
import type { InboxItem } from '@shared/app-state';
import type { CoreEvents } from '@shared/events';
import type { HistoryActivity } from '@shared/history';
import type { hostRequests } from '@shared/hosts';
import type { Core } from '../core/core';
import type { Home } from '../system/home/home';
import type { Handlers } from '../system/link/calls';
import { batch } from '../system/scheduling';
import { handlersAcrossHosts } from './across-hosts';
import type { Host } from './host';
import { hostHandlers } from './host-handlers';
import { Hosts } from './hosts';
import { Overview } from './overview';
import { Presence } from './presence';
import { Router } from './router';

// The tests run the built fleet with no window, and check its requests as the app does.
export { coreRequests } from '@shared/contract';
export { hostRequests } from '@shared/hosts';
export { dispatch } from '../system/link/calls';

/** However fast a host talks, the window is drawn, and the user alerted, no more than this. */
const HOST_NEWS_MS = 15;
const HOST_LISTS_MS = 250;
const ALERTS_AT_ONCE = 5;

/** This machine's core and the hosts', as one. */
export interface Fleet extends Core {
  requests: Core['requests'] & Handlers<typeof hostRequests>;
  /** Undefined for a session of this machine's. */
  hostOf(sessionId: string | undefined): Host | undefined;
  /** Call when the machine has woken from sleep. */
  wake(): void;
}

interface Telling {
  events: Core['events'];
  onLateHistory(): void;
  onLateRuns(): void;
}

function joinEvents(local: Core, hosts: Hosts, overview: Overview, router: Router): Telling {
  const events = new EventEmitter<CoreEvents>();
  let ownWaiting: InboxItem[] = [];
  let hostsWaiting: InboxItem[] = [];
  let known: Set<string> | undefined;
  let activity: HistoryActivity = {};
  let hostsAt: number | undefined;

  const tellState = (): void => {
    const state = overview.merged;
    events.emit('state', state);
    if (hosts.all.length === 0 && hostsWaiting.length === 0) return;
    hostsWaiting = overview.waitingIn(state);
    const arrived = hostsWaiting.filter(({ key }) => known?.has(key) === false).slice(-ALERTS_AT_ONCE);
    known = new Set(state.inbox.map(({ key }) => key));
    events.emit('inbox', { waiting: [...ownWaiting, ...hostsWaiting], arrived });
  };
  const tellHistory = (): void => void events.emit('history', { ...activity, hostsAt });
  const onChange = batch(tellState, HOST_NEWS_MS);
  const onLateRuns = batch(() => events.emit('runs', undefined), HOST_LISTS_MS);
  const onLateHistory = batch(() => {
    hostsAt = Date.now();
    tellHistory();
  }, HOST_LISTS_MS);

  local.events
    .on('state', (state) => {
      overview.local = state;
      tellState();
    })
    .on('inbox', ({ waiting, arrived }) => {
      ownWaiting = waiting;
      events.emit('inbox', { waiting: [...waiting, ...hostsWaiting], arrived });
    })
    .on('history', (latest) => {
      activity = latest;
      tellHistory();
    })
    .on('pages', (change) => events.emit('pages', change))
    .on('runs', () => events.emit('runs', undefined))
    .on('answers', (change) => events.emit('answers', change))
    .on('show', (invitation) => events.emit('show', invitation))
    .on('copy', (copied) => events.emit('copy', copied));
  hosts.on('change', onChange).on('added', (host) => {
    host.on('change', onChange).on('history', onLateHistory).on('runs', onLateRuns);
    host.on('pages', (change) => events.emit('pages', change));
    host.on('answers', (change) => events.emit('answers', change));
    host.on('show', (invitation) => router.mayInvite(host, invitation) && events.emit('show', invitation));
    host.on('copy', (copied) => overview.hostOf(copied.id) === host && events.emit('copy', copied));
  });
  return { events, onLateHistory, onLateRuns };
}

/** Reads only this machine's disk: hosts connect in their own time. */
export async function openFleet(local: Core, options: { home: Home; canPrompt: boolean }): Promise<Fleet> {
  const own = local.requests;
  const warn = (text: string): void => void own['app.warn']({ text });
  const hosts = await Hosts.open({ ...options, loginEnvironment: local.loginEnvironment }, warn);
  const overview = new Overview(hosts, await own['app.state']());
  const presence = new Presence(own, hosts);
  const runOwners = new Map<string, Host>();
  const router = new Router({ local, hosts, overview, presence, runOwners });
  const { events, ...late } = joinEvents(local, hosts, overview, router);
  await hosts.restore();

  return {
    ...local,
    events,
    requests: {
      ...router.handlers,
      ...handlersAcrossHosts({ local: own, hosts, overview, runOwners, ...late }),
      ...presence.handlers,
      ...hostHandlers(hosts),
    },
    viewTerminal(terminalId, onMessage) {
      const { host, tab } = overview.ownerOf((each) => each.terminalId === terminalId);
      const isHosts = host && tab && overview.hostOf(tab.id) === host;
      return isHosts ? host.viewTerminal(tab.id, terminalId, onMessage) : local.viewTerminal(terminalId, onMessage);
    },
    hostOf: (sessionId) => overview.hostOf(sessionId),
    wake() {
      for (const { line } of hosts.all) line.wake();
    },
  };
}
