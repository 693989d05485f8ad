import { coreRequests } from '@shared/contract';
import type { Core } from '../core/core';
import type { CoreHandlers } from '../core/requests/handlers';
import type { Host } from './host';
import type { Hosts } from './hosts';
import { exportFrom, openFileOn, readTranscript } from './local-effects';
import type { Chosen, Overview } from './overview';
import { hostOfPlace, machineNamedIn } from './translate';
import type { InputOf, OutputOf } from './wire';

type Name = keyof CoreHandlers;

/** With no folder or session named, these are for the machine in front. */
const FOR_THE_FRONT: Name[] = [
  'sessions.create',
  'sessions.reopen',
  'agents.refresh',
  'agents.findVersions',
  'app.restartHost',
];
/** Requests that bring their machine to the front. */
const FRONTING: Name[] = [
  'sessions.create',
  'sessions.activate',
  'sessions.split',
  'sessions.openShellBeside',
  'workspaces.open',
  'workspaces.up',
  'tasks.start',
  'history.open',
  'runs.open',
  'review.handOff',
];

interface Parts {
  local: Pick<Core, 'requests' | 'loginEnvironment'>;
  hosts: Hosts;
  overview: Overview;
  runOwners: Map<string, Host>;
  onChange(): void;
}

/** Takes each request to the core that owns the thing. */
export class Router {
  constructor(private readonly parts: Parts) {}

  get handlers(): CoreHandlers {
    const plain = Object.keys(coreRequests).map((name) => [name, (input: never) => this.route(name as Name, input)]);
    return { ...Object.fromEntries(plain), ...this.special };
  }

  /** A choice that was made while its host was away is told to it now. */
  catchUp(host: Host): void {
    const { chosen } = this.parts.overview;
    if (chosen?.host === host) this.choose(chosen).catch(() => {});
  }

  hostOf(sessionId: string | undefined): Host | undefined {
    return this.parts.overview.ownerOf(({ id }) => id === sessionId).host;
  }

  private get special(): Partial<CoreHandlers> {
    const { local, hosts, overview } = this.parts;
    const { requests: own } = local;
    const onHostOr =
      <N extends Name>(name: N, onHost: (host: Host, input: InputOf<N>) => Promise<OutputOf<N>>) =>
      (input: InputOf<N>): Promise<OutputOf<N>> => {
        const host = this.machineFor(name, input);
        return host ? onHost(host, input) : this.callOn(undefined, name, input);
      };
    return {
      'sessions.create': async (input) => {
        const name = input.dir && hostOfPlace(input.dir);
        if (name) await hosts.connect(name);
        return this.route('sessions.create', input);
      },
      'sessions.activate': onHostOr('sessions.activate', (host, { id }) => {
        const { workspace = '' } = host.state.tabs.find((tab) => tab.id === id) ?? {};
        return this.choose({ host, activeId: id, activeWorkspace: workspace });
      }),
      'workspaces.open': async ({ dir }) => {
        const name = hostOfPlace(dir);
        const host = hosts.find(name);
        if (host && !host.line.connection && host.state.workspaces.some((each) => each.dir === dir)) {
          const activeId = host.state.tabs.find(({ workspace }) => workspace === dir)?.id;
          return this.choose({ host, activeId, activeWorkspace: dir });
        }
        if (name) await hosts.connect(name);
        await this.route('workspaces.open', { dir });
      },
      'workspaces.move': ({ dir, beforeDir }) => {
        const isBeside = beforeDir !== undefined && hostOfPlace(beforeDir) === hostOfPlace(dir);
        return this.route('workspaces.move', { dir, beforeDir: isBeside ? beforeDir : undefined });
      },
      'sessions.split': (input) => {
        if (this.hostOf(input.id) !== this.hostOf(input.besideId))
          throw new Error('A split holds the sessions of one machine.');
        return this.route('sessions.split', input);
      },
      'workspaces.decide': (input) => this.callOn(overview.consenting, 'workspaces.decide', input),
      'inbox.dismiss': (input) =>
        this.callOn(
          overview.ownerOfItem(({ key }) => key === input.key),
          'inbox.dismiss',
          input,
        ),
      'app.dismiss': ({ id }) => {
        const owner = overview.ownerOfMessage(id);
        return owner ? owner.host.call('app.dismiss', { id: owner.ownId }) : own['app.dismiss']({ id });
      },
      'history.transcript': onHostOr('history.transcript', readTranscript),
      'history.exportTo': onHostOr('history.exportTo', exportFrom),
      'files.open': onHostOr('files.open', async (host, input) =>
        openFileOn(host, input, overview.local.settings.editor, await local.loginEnvironment()),
      ),
      'runs.logPath': onHostOr('runs.logPath', async (host, input) => {
        throw new Error(`Its log is on ${host.name}, at ${await host.call('runs.logPath', input)}`);
      }),
    };
  }

  private machineFor(name: Name, input: unknown): Host | undefined {
    const { hosts, overview, runOwners } = this.parts;
    const { id, sessionId = id } = Object(input) as { id?: string; sessionId?: string };
    const named = machineNamedIn(coreRequests[name].input, input);
    if (named !== undefined) return named === null ? undefined : hosts.get(named);
    if (name.startsWith('runs.')) return runOwners.get(id ?? '') ?? overview.ownerOfItem(({ runId }) => runId === id);
    if (sessionId !== undefined) return this.hostOf(sessionId);
    return FOR_THE_FRONT.includes(name) ? overview.front : undefined;
  }

  private async route<N extends Name>(name: N, input: InputOf<N>): Promise<OutputOf<N>> {
    return this.callOn(this.machineFor(name, input), name, input);
  }

  private async callOn<N extends Name>(host: Host | undefined, name: N, input: InputOf<N>): Promise<OutputOf<N>> {
    const { local, hosts, overview, onChange } = this.parts;
    const call = async (): Promise<OutputOf<N>> =>
      host ? host.call(name, input) : (local.requests[name](input as never) as OutputOf<N>);
    if (!FRONTING.includes(name) || hosts.all.length === 0) return call();
    const { chosen } = overview;
    if (host) overview.asked.push(host);
    try {
      const output = await call();
      // Unless the user has gone to another tab meanwhile.
      if (!overview.chosen || overview.chosen === chosen) {
        overview.chosen = undefined;
        hosts.front = host;
      }
      return output;
    } finally {
      if (host) overview.asked.splice(overview.asked.indexOf(host), 1);
      onChange();
    }
  }

  /** The choice shows at once, and stands until the host's own state says the same. */
  private async choose(chosen: Chosen): Promise<void> {
    const { hosts, overview, onChange } = this.parts;
    const { host, activeId: id, activeWorkspace: dir } = chosen;
    overview.chosen = chosen;
    hosts.front = host;
    onChange();
    const { connection } = host.line;
    if (!connection) return host.line.hurry();
    await (id ? host.call('sessions.activate', { id }) : host.call('workspaces.open', { dir })).catch(() => {});
    if (overview.chosen === chosen && connection.isOpen) overview.chosen = undefined;
    onChange();
  }
}
