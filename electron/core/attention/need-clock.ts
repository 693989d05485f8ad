import { statSync } from 'node:fs';
import type { Session } from '../sessions/session';

/** Tells since when a session has needed the user. The time is kept with the session, so that a restart keeps it too. */
export class NeedClock {
  private readonly followed = new WeakSet<Session>();

  /** Call it at every look, with the key of the session's need if it has one. */
  since(session: Session, key: string | undefined): string {
    const { record, state } = session;
    const now = new Date().toISOString();
    // Until its state is known again, the need may well be there still.
    if (!key && (state === 'starting' || state === 'suspended' || session.phase.name === 'unreachable')) return now;
    const isFirstLook = !this.followed.has(session);
    this.followed.add(session);
    if (key === record.need?.key) return record.need?.since ?? now;
    const since = (isFirstLook && state !== 'exited' && lastReportOf(session)) || now;
    session.note({ need: key === undefined ? undefined : { key, since } });
    return since;
  }
}

/** For what happened while the app was closed: the PTY host writes this file whenever the program reports a change. */
function lastReportOf({ exchange }: Session): string | undefined {
  try {
    return statSync(exchange.signals).mtime.toISOString();
  } catch {
    return undefined;
  }
}
