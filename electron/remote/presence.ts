import type { TerminalColors } from '@shared/terminal-colors';
import type { CoreHandlers } from '../core/requests/handlers';
import type { Host } from './host';
import type { Hosts } from './hosts';
import type { Overview } from './overview';

/** Tells each core whether the user is looking at its tab, and which colours its terminals have. */
export class Presence {
  private isWindowInFront = false;
  private isCovered = false;
  private colors: TerminalColors | undefined;
  /** What each connection, and this machine's core, was last told. */
  private readonly told = new WeakMap<object, string>();

  constructor(
    private readonly local: CoreHandlers,
    private readonly hosts: Hosts,
    private readonly overview: Overview,
  ) {}

  readonly handlers: Partial<CoreHandlers> = {
    'app.noteFocus': ({ isWindowInFront }) => {
      this.isWindowInFront = isWindowInFront;
      this.tellAll();
    },
    'app.coverTabs': ({ isCovered }) => {
      this.isCovered = isCovered;
      this.tellAll();
    },
    'app.setColors': (colors) => {
      this.colors = colors;
      this.tellAll();
    },
  };

  tellAll(): void {
    for (const host of [undefined, ...this.hosts.all]) this.tell(host);
  }

  private tell(host: Host | undefined): void {
    const { local, isWindowInFront, colors } = this;
    const listener = host ? host.line.connection : local;
    const isCovered = this.isCovered || host !== this.overview.front;
    const news = JSON.stringify([isWindowInFront, isCovered, colors]);
    if (!listener || this.told.get(listener) === news) return;
    this.told.set(listener, news);
    const say = (name: 'app.coverTabs' | 'app.noteFocus' | 'app.setColors', input: object): void =>
      // A host that misses it is told again on its next connection.
      void (host ? host.call(name, input as never).catch(() => {}) : local[name](input as never));
    say('app.coverTabs', { isCovered });
    say('app.noteFocus', { isWindowInFront });
    if (colors) say('app.setColors', colors);
  }
}
