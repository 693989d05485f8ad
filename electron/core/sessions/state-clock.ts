import { statSync } from 'node:fs';
import type { Session } from './session';
import type { Sessions } from './sessions';

/** For what happened while no core ran: the PTY host and the agent write these whenever it reports a change. */
function lastReportOf({ exchange }: Session): number | undefined {
  const times = [exchange.signals, exchange.agentFolder].map(
    (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0,
  );
  return Math.min(Date.now(), Math.max(...times)) || undefined;
}

/** Notes since when each session has been in its state. The time is kept in its record, so that a restart keeps it too. */
export function keepStateTimes(sessions: Sessions): void {
  const added = new WeakSet<Session>();
  const followed = new WeakSet<Session>();
  const follow = (session: Session): void => {
    const { record, state, phase, observation } = session;
    const isFirstLook = !followed.has(session);
    // Until a session that was running has reported again, it may well be in the same state still.
    if (phase.name === 'unreachable' || (isFirstLook && state === 'starting' && phase.name === 'running')) return;
    followed.add(session);
    const key = `${record.launches} ${state} ${observation.turns ?? 0}`;
    if (key === record.since?.key) return;
    const at = (isFirstLook && record.since && state !== 'starting' && lastReportOf(session)) || Date.now();
    session.note({ since: { key, at: new Date(at).toISOString() } });
  };
  // Only from when it is added: while its reports are first being read, it may pass through other states.
  sessions.on('added', (session) => added.add(session) && follow(session));
  sessions.on('session-change', (session) => added.has(session) && follow(session));
}
