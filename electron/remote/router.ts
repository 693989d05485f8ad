import { routedRequests } from '@shared/contract';
import type { Invitation } from '@shared/viewers';
import type { Core } from '../core/core';
import type { Handlers } from '../system/link/calls';
import type { Host } from './host';
import type { Hosts } from './hosts';
import { exportFrom, openFileOn } from './local-effects';
import { readBackground, readTimeline, readTranscript } from './local-markup';
import type { Overview } from './overview';
import type { Presence } from './presence';
import { hostOfPlace } from './translate';
import type { InputOf, OutputOf } from './wire';

type Name = keyof typeof routedRequests;
type Routed = Handlers<typeof routedRequests>;

interface Parts {
  local: Pick<Core, 'requests' | 'loginEnvironment'>;
  hosts: Hosts;
  overview: Overview;
  presence: Presence;
  runOwners: Map<string, Host>;
}

/** Takes each request to the core that the contract says owns it. */
export class Router {
  /** The requests under way on a host that have named a viewer to show what they open. */
  private readonly asking = new Set<{ host: Host; viewer: unknown }>();

  constructor(private readonly parts: Parts) {}

  get handlers(): Routed {
    const plain = Object.keys(routedRequests).map((name) => [name, (input: never) => this.route(name as Name, input)]);
    return { ...Object.fromEntries(plain), ...this.special };
  }

  /** A host may move only a viewer that has asked it for something, or is looking at it. Otherwise it could take the keyboard. */
  mayInvite(host: Host, { viewer, inPlaceOf }: Invitation): boolean {
    const { overview, presence } = this.parts;
    if (inPlaceOf !== undefined) return viewer === undefined && overview.hostOf(inPlaceOf) === host;
    return (
      presence.hostSeenBy(viewer) === host.name ||
      [...this.asking].some((each) => each.host === host && each.viewer === viewer)
    );
  }

  /** The requests that do more than go to their owner. */
  private get special(): Partial<Routed> {
    const { local, hosts, overview } = this.parts;
    const onHost =
      <N extends Name>(name: N, handler: (host: Host, input: InputOf<N>) => Promise<OutputOf<N>>) =>
      async (input: InputOf<N>): Promise<OutputOf<N>> => {
        const host = this.ownerOf(name, input);
        return host ? handler(host, input) : this.route(name, input);
      };
    return {
      'sessions.create': async (input) => {
        const name = input.dir && hostOfPlace(input.dir);
        if (name) await hosts.connect(name);
        return this.route('sessions.create', input);
      },
      'tasks.add': async (input) => {
        const name = hostOfPlace(input.dir);
        if (name) await hosts.connect(name);
        return this.route('tasks.add', input);
      },
      'workspaces.open': async (input) => {
        const name = hostOfPlace(input.dir);
        const host = hosts.find(name);
        // A viewer goes by itself to a workspace that is open already.
        if (host && !host.line.connection && host.state.workspaces.some(({ dir }) => dir === input.dir)) return;
        if (name) await hosts.connect(name);
        await this.route('workspaces.open', input);
      },
      'workspaces.move': ({ dir, beforeDir }) => {
        const isBeside = beforeDir !== undefined && hostOfPlace(beforeDir) === hostOfPlace(dir);
        return this.route('workspaces.move', { dir, beforeDir: isBeside ? beforeDir : undefined });
      },
      'sessions.split': (input) => {
        if (overview.hostOf(input.id) !== overview.hostOf(input.besideId))
          throw new Error('A split holds the sessions of one machine.');
        return this.route('sessions.split', input);
      },
      'history.transcript': onHost('history.transcript', readTranscript),
      'timeline.read': onHost('timeline.read', readTimeline),
      'origins.background': onHost('origins.background', readBackground),
      'history.exportTo': onHost('history.exportTo', exportFrom),
      'files.open': onHost('files.open', async (host, input) =>
        openFileOn(host, input, overview.local.settings.editor, await local.loginEnvironment()),
      ),
      'runs.logPath': onHost('runs.logPath', async (host, input) => {
        throw new Error(`Its log is on ${host.name}, at ${await host.call('runs.logPath', input)}`);
      }),
    };
  }

  /** Undefined for this machine. */
  private ownerOf(name: Name, input: unknown): Host | undefined {
    const { hosts, overview, runOwners } = this.parts;
    const { session, run, folder, host = folder && hostOfPlace(folder) } = routedRequests[name].owner(input as never);
    if (host) return hosts.get(host);
    if (run) return runOwners.get(run) ?? overview.ownerOfItem(({ runId }) => runId === run);
    return session ? overview.hostOf(session) : undefined;
  }

  private async route<N extends Name>(name: N, input: InputOf<N>): Promise<OutputOf<N>> {
    const host = this.ownerOf(name, input);
    if (!host) return this.parts.local.requests[name](input as never) as OutputOf<N>;
    const asking = { host, viewer: Object(input).viewer };
    if (asking.viewer) this.asking.add(asking);
    return host.call(name, input).finally(() => this.asking.delete(asking));
  }
}
