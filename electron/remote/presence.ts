import type { TerminalColors } from '@shared/terminal-colors';
import type { Look } from '@shared/viewers';
import type { CoreHandlers } from '../core/requests/handlers';
import type { Host } from './host';
import type { Hosts } from './hosts';
import { hostOfPlace } from './translate';

/** Tells each core which of its tabs this computer's viewers are looking at, and which colours its terminals have. */
export class Presence {
  private readonly looks = new Map<string, Look>();
  private colors: TerminalColors | undefined;

  constructor(
    private readonly local: CoreHandlers,
    private readonly hosts: Hosts,
  ) {
    hosts.on('added', (host) => host.line.on('connected', () => this.tellAll(host)));
  }

  readonly handlers: Pick<CoreHandlers, 'viewers.look' | 'app.setColors'> = {
    'viewers.look': (look) => {
      const left = this.hosts.find(this.hostSeenBy(look.viewer));
      const visits = this.looks.get(look.viewer)?.visits;
      this.looks.set(look.viewer, look);
      const host = this.hosts.find(this.hostSeenBy(look.viewer));
      for (const each of new Set([left, host])) this.tell(each, look);
      if (visits !== look.visits) host?.line.hurry();
    },
    'app.setColors': (colors) => {
      this.colors = colors;
      for (const host of [undefined, ...this.hosts.all]) this.say(host, 'app.setColors', colors);
    },
  };

  /** Undefined for this machine. */
  hostSeenBy(viewer = ''): string | undefined {
    return hostOfPlace(this.looks.get(viewer)?.workspace ?? '');
  }

  private tellAll(host: Host): void {
    for (const look of this.looks.values()) this.tell(host, look);
    if (this.colors) this.say(host, 'app.setColors', this.colors);
  }

  private tell(host: Host | undefined, { viewer, id, isWatching, visits }: Look): void {
    const isThere = this.hostSeenBy(viewer) === host?.name;
    this.say(host, 'viewers.look', { viewer, id: isThere ? id : undefined, isWatching: isThere && isWatching, visits });
  }

  /** A host that misses it is told again on its next connection. */
  private say(host: Host | undefined, name: keyof Presence['handlers'], input: object): void {
    void (host ? host.call(name, input as never).catch(() => {}) : this.local[name](input as never));
  }
}
