// The requests that concern every machine.
import type { joinedRequests } from '@shared/contract';
import { messageOf } from '@shared/errors';
import type { HistoryFilter } from '@shared/history';
import { splitPlace } from '@shared/places';
import { type Sending, SessionSummary } from '@shared/session';
import type { CoreHandlers } from '../core/requests/handlers';
import type { Handlers } from '../system/link/calls';
import { type Gathered, Gatherer } from './gather';
import type { Host } from './host';
import type { Hosts } from './hosts';
import type { Overview } from './overview';
import { hostOfPlace } from './translate';

interface Parts {
  local: CoreHandlers;
  hosts: Hosts;
  overview: Overview;
  /** Filled with whose each run is. */
  runOwners: Map<string, Host>;
  onLateHistory(): void;
  onLateRuns(): void;
}

export function latestFirst<Row extends { updatedAt: string }>(rows: Row[]): Row[] {
  return rows.sort((a, b) => b.updatedAt.localeCompare(a.updatedAt));
}

function valuesOf<Row>(gathered: Gathered<Row[]>[]): Row[] {
  return gathered.flatMap(({ value = [] }) => value);
}

export function handlersAcrossHosts({
  local,
  hosts,
  overview,
  runOwners,
  onLateHistory,
  onLateRuns,
}: Parts): Omit<Handlers<typeof joinedRequests>, 'viewers.look' | 'app.setColors'> {
  const gatherer = new Gatherer();
  const known = (): Host[] => hosts.all.filter(({ stored }) => stored.isKnown);
  const hostsFor = ({ dir }: HistoryFilter): Host[] => known().filter(({ name }) => !dir || hostOfPlace(dir) === name);
  const isElsewhere = ({ dir }: HistoryFilter): boolean => Boolean(dir && hostOfPlace(dir));
  const owns = (host: Host, id: string): boolean => overview.hostOf(id) === host;
  return {
    async 'app.state'() {
      overview.local = await local['app.state']();
      return overview.merged;
    },
    async 'app.prepareToQuit'(choice) {
      await local['app.prepareToQuit'](choice);
      await hosts.close();
    },
    'app.dismiss'({ id }) {
      const owner = overview.ownerOfMessage(id);
      return owner ? owner.host.call('app.dismiss', { id: owner.ownId }) : local['app.dismiss']({ id });
    },
    'inbox.dismiss': (input) =>
      overview.ownerOfItem(({ key }) => key === input.key)?.call('inbox.dismiss', input) ??
      local['inbox.dismiss'](input),
    async 'sessions.list'() {
      const [own, others] = await Promise.all([
        local['sessions.list'](),
        gatherer.ask(known(), 'sessions.list', undefined),
      ]);
      const rows = others.flatMap(({ host, value = SessionSummary.array().parse(host.state.tabs) }) =>
        value.filter(({ id }) => owns(host, id)),
      );
      // Here the host has a key of its own.
      const plain = (place: string): string => splitPlace(place).path;
      return [...own, ...rows.map((row) => ({ ...row, dir: plain(row.dir), workspace: plain(row.workspace) }))];
    },
    async 'asks.list'({ id }) {
      if (id !== undefined) {
        const host = overview.hostOf(id);
        return host ? host.call('asks.list', { id }) : local['asks.list']({ id });
      }
      const [own, others] = await Promise.all([local['asks.list']({}), gatherer.ask(known(), 'asks.list', {})]);
      const rows = others.flatMap(({ host, value = host.state.tabs.flatMap(({ asks }) => asks) }) =>
        value.filter(({ sessionId }) => owns(host, sessionId)),
      );
      return [
        ...own,
        ...rows.map(({ sessionId, kind, title, answerable }) => ({ sessionId, kind, title, answerable })),
      ];
    },
    async 'tasks.list'(input) {
      const others = known().map((host) => Gatherer.answerOf(host, 'tasks.list', input));
      const own = await local['tasks.list'](input);
      return [...own, ...(await Promise.all(others)).flatMap(({ host, value = host.state.tasks }) => value)];
    },
    async 'tasks.archived'() {
      const others = known().map((host) => Gatherer.answerOf(host, 'tasks.archived', undefined));
      const all = [...(await local['tasks.archived']()), ...valuesOf(await Promise.all(others))];
      return all.sort((a, b) => b.since.localeCompare(a.since));
    },
    async 'tasks.conflicts'() {
      // A missing conflict would read as none, so this one waits for every host that is connected.
      const others = known().map((host) => Gatherer.answerOf(host, 'tasks.conflicts', undefined));
      return [...(await local['tasks.conflicts']()), ...valuesOf(await Promise.all(others))];
    },
    'pages.titles': async () => [
      ...(await local['pages.titles']()),
      ...valuesOf(await gatherer.ask(known(), 'pages.titles', undefined)),
    ],
    async 'history.list'(filter) {
      const [own, others] = await Promise.all([
        isElsewhere(filter) ? { conversations: [], problems: [] } : local['history.list'](filter),
        gatherer.ask(hostsFor(filter), 'history.list', filter, onLateHistory),
      ]);
      if (others.length === 0) return own;
      const problems = others.flatMap(({ host, value, problem }) =>
        value
          ? value.problems.map((text) => `${host.name}: ${text}`)
          : `${problem} Its conversations are missing here.`,
      );
      return {
        conversations: latestFirst([
          ...own.conversations,
          ...others.flatMap(({ value }) => value?.conversations ?? []),
        ]),
        problems: [...own.problems, ...problems],
      };
    },
    async 'history.search'(input) {
      const [own, others] = await Promise.all([
        isElsewhere(input.filter) ? [] : local['history.search'](input),
        gatherer.ask(hostsFor(input.filter), 'history.search', input, onLateHistory),
      ]);
      return others.length === 0 ? own : latestFirst([...own, ...valuesOf(others)]).slice(0, input.limit);
    },
    async 'history.usage'() {
      const [own, others] = await Promise.all([
        local['history.usage'](),
        gatherer.ask(known(), 'history.usage', undefined, onLateHistory),
      ]);
      return [...own, ...valuesOf(others)];
    },
    async 'history.cancel'() {
      await Promise.all([local['history.cancel'](), gatherer.ask(known(), 'history.cancel', undefined)]);
    },
    async 'runs.list'() {
      const [own, others] = await Promise.all([
        local['runs.list'](),
        gatherer.ask(known(), 'runs.list', undefined, onLateRuns),
      ]);
      if (others.length === 0) return own;
      const runs = new Map(own.map((run) => [run.id, run]));
      runOwners.clear();
      for (const { host, value = [] } of others)
        for (const run of value.filter(({ id }) => !runs.has(id))) {
          runs.set(run.id, run);
          runOwners.set(run.id, host);
        }
      return [...runs.values()].sort((a, b) => b.startedAt.localeCompare(a.startedAt));
    },
    async 'composer.sendToEach'({ ids: all, text }) {
      const groups = Map.groupBy(all, (id) => overview.hostOf(id));
      const send = async ([host, ids]: [Host | undefined, string[]]): Promise<Sending[]> => {
        if (!host) return local['composer.sendToEach']({ ids, text });
        return host.call('composer.sendToEach', { ids, text }).then(
          (sendings) => sendings.filter(({ id }) => ids.includes(id)),
          (error: unknown) => ids.map((id) => ({ id, outcome: 'refused', obstacle: messageOf(error) })),
        );
      };
      return (await Promise.all([...groups].map(send))).flat();
    },
  };
}
