import type { EventName } from '@shared/events';

/** What the user asked for. The other events are state, which a window reads for itself once it has loaded. */
const KEPT_FOR_LATER: EventName[] = ['command', 'reveal', 'show'];

/** Holds events for a window that is not listening yet, as when a menu's command has had to open one. */
export class Outbox {
  private held: [EventName, unknown][] | undefined = [];

  constructor(private readonly deliver: (name: EventName, payload: unknown) => void) {}

  get isHolding(): boolean {
    return this.held !== undefined;
  }

  send(name: EventName, payload: unknown): void {
    if (this.held && KEPT_FOR_LATER.includes(name)) this.held.push([name, payload]);
    else this.deliver(name, payload);
  }

  hold(): void {
    this.held ??= [];
  }

  release(): void {
    const { held = [] } = this;
    this.held = undefined;
    for (const [name, payload] of held) this.deliver(name, payload);
  }
}
