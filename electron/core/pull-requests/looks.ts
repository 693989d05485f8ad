// When each repository's forge is asked about its pull requests.
import { LIMITS } from '@shared/limits';
import { coalesce } from '../../system/scheduling';

/** After a push, a pull request may be opened, and its checks listed, only a little later. */
const EAGER_MS = 3 * LIMITS.pendingLookMs;

interface Parts {
  /** Undefined if the repository has nothing to ask about. `lookedAt` is from before a restart too. */
  paceOf(repository: string): { isPending: boolean; lookedAt: number } | undefined;
  waitsUntil(repository: string): number;
  look(repository: string): Promise<void>;
}

interface Plan {
  lookedAt: number;
  /** Looks are frequent until one has begun at this time or later. */
  eagerUntil: number;
  isLooking: boolean;
  timer?: NodeJS.Timeout;
  look(): Promise<void>;
}

export class Looks {
  private readonly plans = new Map<string, Plan>();

  constructor(private readonly parts: Parts) {}

  /** At the user's click. It rejects if the forge cannot be asked. */
  now(repository: string): Promise<void> {
    return this.planOf(repository).look();
  }

  /** Has the next look come as soon as the limit allows. After a push, so do the next few. */
  hasten(repository: string, after: 'push' | 'turn'): void {
    const plan = this.planOf(repository);
    plan.eagerUntil = Math.max(plan.eagerUntil, Date.now() + (after === 'push' ? EAGER_MS : 1));
    this.arrange(repository);
  }

  /** With no `repository`, for all. Call it when there may be more or less to ask about. */
  arrange(repository?: string): void {
    for (const each of repository === undefined ? this.plans.keys() : [repository]) {
      const plan = this.planOf(each);
      clearTimeout(plan.timer);
      const pace = !plan.isLooking && this.parts.paceOf(each);
      if (!pace) continue;
      const last = Math.max(plan.lookedAt, pace.lookedAt);
      const restMs = pace.isPending || last < plan.eagerUntil ? LIMITS.pendingLookMs : LIMITS.restingLookMs;
      // A look that seems to lie ahead was made before the clock was set back.
      const dueAt = last > Date.now() + restMs ? 0 : last + restMs;
      const waitMs = Math.max(dueAt, this.parts.waitsUntil(each)) - Date.now();
      // The back-off has noted a failure, and the pull requests show it.
      if (waitMs <= 0) plan.look().catch(() => {});
      // A timer stands still while the computer sleeps, so a long wait is taken in parts.
      else plan.timer = setTimeout(() => this.arrange(each), Math.min(waitMs, LIMITS.pendingLookMs)).unref();
      plan.isLooking ||= waitMs <= 0;
    }
  }

  private planOf(repository: string): Plan {
    const plan: Plan = this.plans.get(repository) ?? {
      lookedAt: 0,
      eagerUntil: 0,
      isLooking: false,
      look: coalesce(async () => {
        Object.assign(plan, { isLooking: true, lookedAt: Date.now() });
        try {
          await this.parts.look(repository);
        } finally {
          plan.isLooking = false;
          this.arrange(repository);
        }
      }),
    };
    this.plans.set(repository, plan);
    return plan;
  }
}
