import { LIMITS } from '@shared/limits';
import { ForgeTrouble } from '../../forge/forge';

const LONGEST_WAIT_MS = 30 * 60_000;
/** A forge whose clock is wrong must not keep Recto away for days. */
const LONGEST_TOLD_MS = 2 * 3_600_000;

interface Setback {
  error: unknown;
  server?: string;
  failures: number;
  until: number;
}

function kindOf({ error }: Setback): ForgeTrouble['kind'] | undefined {
  return error instanceof ForgeTrouble ? error.kind : undefined;
}

/** Knows which repositories' forges cannot be reached, and how long to leave each alone. */
export class BackOff {
  private readonly setbacks = new Map<string, Setback>();

  /** `isNews` is false if the same trouble on that server is known already. */
  constructor(private readonly onChange: (repository: string, error: unknown, isNews: boolean) => void) {}

  get isClear(): boolean {
    return this.setbacks.size === 0;
  }

  troubleIn(repository: string): unknown {
    return this.setbacks.get(repository)?.error;
  }

  /** Until then nothing is asked unless the user asks for it. */
  waitsUntil(repository: string): number {
    return this.setbacks.get(repository)?.until ?? 0;
  }

  /** A rate limit holds for all of a server's projects, and not even a click goes against it. */
  rateLimitOn(server: string): unknown {
    const holds = (each: Setback): boolean =>
      each.server === server && kindOf(each) === 'rate-limited' && Date.now() < each.until;
    return [...this.setbacks.values()].find(holds)?.error;
  }

  /** Each failure in a row doubles the wait. */
  noteFailure(repository: string, server: string | undefined, error: unknown): void {
    const before = this.setbacks.get(repository);
    if (before && before.error === error) return;
    const [now, failures] = [Date.now(), (before?.failures ?? 0) + 1];
    const told = Math.min((error instanceof ForgeTrouble && error.retryAt) || 0, now + LONGEST_TOLD_MS);
    const own = now + Math.min(LONGEST_WAIT_MS, LIMITS.pendingLookMs * 2 ** failures);
    const all = [...this.setbacks.values()];
    const until = all.find((each) => each.error === error)?.until ?? (told > now ? told : own);
    const setback = { error, server, failures, until };
    this.setbacks.set(repository, setback);
    const isKnown = all.some((each) => each.server === server && kindOf(each) === kindOf(setback));
    this.onChange(repository, error, !isKnown);
  }

  /** Any reply shows that the trouble which was known when its request began is over, though not that a look would succeed. */
  noteReply(repository: string, known: unknown): void {
    if (known instanceof ForgeTrouble && this.troubleIn(repository) === known) this.noteSuccess(repository);
  }

  noteSuccess(repository: string): void {
    if (this.setbacks.delete(repository)) this.onChange(repository, undefined, false);
  }
}
