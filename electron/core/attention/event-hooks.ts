import type { Answer, ConversationRef } from '@shared/page';
import type { SessionState } from '@shared/session';
import type { HookEvent } from '../../system/home/hooks';
import type { PageStore } from '../pages/page-store';
import { WELCOME } from '../pages/welcome-page';
import type { Session } from '../sessions/session';
import type { Sessions } from '../sessions/sessions';

/** Says when the user's hooks should run. A run's own process does that for its end. */
export function fireHooksOnEvents(
  sessions: Sessions,
  pages: PageStore,
  delivery: { on(event: 'answered', listener: (conversation: ConversationRef, answer: Answer) => void): unknown },
  fire: (event: HookEvent) => void,
): void {
  const about = (conversation: ConversationRef, session = sessions.showing(conversation)): object => ({
    agent: conversation.agent,
    conversationId: conversation.id,
    sessionId: session?.id ?? null,
    dir: session?.record.dir ?? null,
  });

  pages.on('published', (conversation, page) => {
    if (conversation.agent !== WELCOME.agent) fire({ event: 'pagePublished', ...about(conversation), page });
  });
  delivery.on('answered', (conversation, answer) => fire({ event: 'answerSent', ...about(conversation), answer }));

  // From when a session is added, so that one that needed the user before a restart does not fire again.
  const lastState = new WeakMap<Session, SessionState>();
  sessions.on('added', (session) => lastState.set(session, session.state));
  sessions.on('session-change', (session) => {
    const was = lastState.get(session);
    if (!was) return;
    lastState.set(session, session.state);
    if (session.state !== 'needs-you' || was === 'needs-you') return;
    const { conversation, title, observation } = session;
    fire({ event: 'needsYou', ...about(conversation, session), title, detail: observation.detail });
  });
}
