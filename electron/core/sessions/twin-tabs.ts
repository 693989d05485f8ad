import { isLive } from '@shared/session';
import { logError } from '../../system/files/log';
import type { Session } from './session';
import type { Sessions } from './sessions';
import { until } from './waiting';

/**
 * Takes the user to the tab that already has a conversation, when another opens it by a route that we could not see
 * ahead: `--continue`, or a picker inside the agent.
 */
export function redirectTwinTabs(sessions: Sessions, warn: (message: string) => void): void {
  const lastConversation = new WeakMap<Session, string | undefined>();
  const check = (session: Session): void => {
    const { agent, conversationId, launches } = session.record;
    const isNews = lastConversation.has(session) && lastConversation.get(session) !== conversationId;
    lastConversation.set(session, conversationId);
    if (!isNews || !conversationId || !isLive(session.state)) return;
    const first = sessions.live.find(
      (other) => other !== session && other.record.agent === agent && other.record.conversationId === conversationId,
    );
    if (!first) return;
    warn(`That conversation is already open in "${first.title}".`);
    // Opening the new tab ends by showing it, which would undo our switch if we made it sooner.
    until(sessions, () => session.state !== 'starting')
      .then(async () => {
        const isUnused = launches === 1 && session.state === 'idle' && !session.observation.turns;
        sessions.show(first, { inPlaceOf: session.id });
        if (isUnused) await sessions.close(session);
      })
      .catch(logError);
  };
  sessions.on('session-change', check);
}
