import { EventEmitter } from 'node:events';
import type { LineCounts, TurnFiles } from '@shared/session';
import { listChanges } from '../../git/tree-diff';
import { batch, coalesce } from '../../system/scheduling';
import type { Session } from '../sessions/session';
import type { Sessions } from '../sessions/sessions';
import type { CheckoutChanges } from './changes';
import { isTurnOf, spanOf } from './scopes';
import { othersIn } from './turns';

const FILES_NAMED = 6;
/** Git's own work comes in bursts, and the app's start should not wait for any of this. */
const SETTLE_MS = 1500;

interface Tally {
  /** The session's checkout and base. Sessions that share those have the same `changes`. */
  subject: string;
  changes: LineCounts;
  turnFiles?: TurnFiles;
}

/** A shell may be anywhere, even in a home folder that is a repository, where a look would take minutes. */
function isCounted({ folders: { root, isLinked }, agent }: Session): boolean {
  return agent.isShell || agent.isCommandLine ? Boolean(isLinked) : root !== undefined;
}

/** How much each session has changed. It counts when something has happened there, and never on a timer. */
export class Tallies extends EventEmitter<{ change: [] }> {
  private readonly tallies = new WeakMap<Session, Tally>();
  private readonly due = new Set<Session>();
  private readonly countSoon = batch(() => void this.count(), SETTLE_MS);

  constructor(
    private readonly sessions: Sessions,
    private readonly changes: Pick<CheckoutChanges, 'standingOf' | 'listAll'>,
  ) {
    super();
    const atWork = new WeakSet<Session>();
    sessions.on('added', (session) => this.recount([session]));
    sessions.on('session-change', (session) => {
      if (session.state === 'working') atWork.add(session);
      else if (atWork.delete(session)) this.recount([session]);
    });
  }

  of(session: Session): Partial<Tally> {
    return this.tallies.get(session) ?? {};
  }

  recount(sessions: readonly Session[]): void {
    for (const session of sessions) this.due.add(session);
    this.countSoon();
  }

  private readonly count = coalesce(async () => {
    for (const session of this.due) {
      this.due.delete(session);
      const isWanted = this.sessions.all.includes(session) && isCounted(session);
      // The Changes view says why, if it cannot be counted.
      const tally = isWanted ? await this.tallyOf(session).catch(() => undefined) : undefined;
      if (tally) this.tallies.set(session, tally);
      for (const other of this.sessions.all.map((each) => this.tallies.get(each)))
        if (tally && other?.subject === tally.subject) other.changes = tally.changes;
      if (tally || this.tallies.delete(session)) this.emit('change');
    }
  });

  private async tallyOf(session: Session): Promise<Tally> {
    const standing = await this.changes.standingOf(session);
    const { checkout, base } = standing;
    const all = await this.changes.listAll(standing);
    const span = await spanOf(standing, { since: 'turn' }).catch(() => undefined);
    const turn = span?.turn && isTurnOf(session, span.turn) ? span.turn : undefined;
    const ofTurn = span && turn ? await listChanges(checkout, span).catch(() => []) : [];
    const isShared =
      (turn?.isUnderWay === false ? turn.sharedWith : othersIn(this.sessions, session, checkout.root)).length > 0;
    const sum = (key: keyof LineCounts): number => all.reduce((total, change) => total + change[key], 0);
    return {
      subject: `${checkout.root} ${base.name}`,
      changes: { added: sum('added'), removed: sum('removed') },
      turnFiles:
        ofTurn.length > 0
          ? { count: ofTurn.length, paths: ofTurn.slice(0, FILES_NAMED).map(({ path }) => path), isShared }
          : undefined,
    };
  }
}
