import { once } from 'node:events';
import type { SessionState } from '@shared/session';
import type { Session } from './session';
import type { Sessions } from './sessions';

/** Resolves when `isDone` holds, or the time is up. Gives which. */
export async function until(sessions: Sessions, isDone: () => boolean, timeoutMs?: number): Promise<boolean> {
  const signal = timeoutMs === undefined ? undefined : AbortSignal.timeout(Math.ceil(timeoutMs));
  while (!isDone() && !signal?.aborted) await once(sessions, 'change', { signal }).catch(() => {});
  return isDone();
}

export async function waitForState(
  sessions: Sessions,
  session: Session,
  states: SessionState[],
  timeoutMs?: number,
): Promise<SessionState> {
  let reached: SessionState | undefined;
  const look = (): boolean => {
    if (states.includes(session.state)) reached ??= session.state;
    return Boolean(reached) || session.state === 'exited' || !sessions.all.includes(session);
  };
  // Called for each change as it happens, so that a state that lasts a moment is not missed.
  sessions.on('change', look);
  await until(sessions, look, timeoutMs).finally(() => sessions.off('change', look));
  if (reached) return reached;
  if (!sessions.all.includes(session)) throw new Error(`The session ${session.id} was closed.`);
  const found = `${session.state === 'exited' ? 'It' : 'Timed out: it'} is ${session.state}, not ${states.join(' or ')}.`;
  throw new Error([found, session.unreachable].filter(Boolean).join(' '));
}
