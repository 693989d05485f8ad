import { setTimeout as delay } from 'node:timers/promises';
import { RESET_MARGIN_MS } from '@shared/accounts';
import { messageOf } from '@shared/errors';
import type { Session } from './session';
import type { Sessions } from './sessions';

/** Timers stop while the machine sleeps, so a long wait is made of short ones. */
const LONGEST_WAIT_MS = 30_000;
/** An agent that has just been resumed may read as idle before it can take a notice. */
const RETRY_MS = 500;
const TRIES = 60;

const CONTINUE = 'The usage limit has reset. Continue where you left off.';
const CONTINUE_MOVED = 'The user has moved this conversation past its usage limit. Continue where you left off.';

/** Continues an agent when its usage limit resets, if the user asked for that. It goes through the agent's own queue. */
export class AfterLimit {
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly sessions: Sessions,
    private readonly warn: (message: string) => void,
  ) {
    sessions.on('session-change', ({ record }) => record.continueAt && this.check());
  }

  set(session: Session, isWanted: boolean): void {
    const { limit } = session.observation;
    if (isWanted && (!limit?.resetsAt || limit.continuesByItself))
      throw new Error('There is no reset to wait for in this session.');
    session.note({ continueAt: isWanted ? limit?.resetsAt : undefined });
  }

  private check(): void {
    const waits: number[] = [];
    for (const session of this.sessions.all) {
      const { record, state } = session;
      if (!record.continueAt) continue;
      const waitMs = Date.parse(record.continueAt) + RESET_MARGIN_MS - Date.now();
      // The user has gone on by themselves.
      if (state === 'working') session.note({ continueAt: undefined });
      else if (waitMs > 0) waits.push(waitMs);
      else if (session.canQueueNotice && state !== 'starting') this.resume(session);
    }
    clearTimeout(this.timer);
    if (waits.length > 0) this.timer = setTimeout(() => this.check(), Math.min(LONGEST_WAIT_MS, ...waits));
  }

  private resume(session: Session): void {
    const { moved, launches } = session.record;
    session.note({ continueAt: undefined });
    const tell = async (): Promise<void> => {
      for (let tries = 1; session.record.launches === launches && session.state !== 'working'; tries++) {
        try {
          return await session.queueNotice(moved && !moved.isAccepted ? CONTINUE_MOVED : CONTINUE);
        } catch (error) {
          if (tries === TRIES) throw error;
          await delay(RETRY_MS);
        }
      }
    };
    tell().catch((error: unknown) => this.warn(`"${session.title}" could not be continued. ${messageOf(error)}`));
  }
}
