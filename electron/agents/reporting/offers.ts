// Runs inside an agent.
import { Home } from '../../system/home/home';
import { machineTime } from '../../system/scheduling';
import { offerAsk } from '../ask-socket';

/** Offers the core each of the agent's requests, for as long as it is open. */
export abstract class Offers<Asked extends { id: string }, Reply> {
  private readonly open = new Map<string, AbortController>();

  constructor(private readonly address: { home: string; sessionId: string }) {}

  follow(asks: Asked[]): void {
    for (const [id, offer] of this.open) {
      if (asks.some((asked) => asked.id === id)) continue;
      offer.abort();
      this.open.delete(id);
    }
    for (const asked of asks.filter(({ id }) => !this.open.has(id))) {
      const offer = new AbortController();
      this.open.set(asked.id, offer);
      const address = { ...this.address, home: new Home(this.address.home) };
      const offered = { id: asked.id, at: machineTime(), request: this.describe(asked) };
      const settle = async (reply: unknown): Promise<boolean> => reply !== null && this.pass(asked, reply as Reply);
      offerAsk(address, offered, offer.signal, settle).catch(() => {});
    }
  }

  protected abstract describe(asked: Asked): object;

  /** Gives whether the agent took the reply. */
  protected abstract pass(asked: Asked, reply: Reply): Promise<boolean>;
}
