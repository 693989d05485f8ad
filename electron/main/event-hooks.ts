import { messageOf } from '@shared/errors';
import type { ConversationRef } from '@shared/page';
import { WELCOME } from '../core/pages/welcome-page';
import type { Session } from '../core/sessions/session';
import type { HookEvent } from '../system/home/hooks';
import { runHook } from '../system/home/hooks';
import type { Recto } from './recto';

/** Runs the user's commands for what happens in the app. A run's own process does that for its end. */
export function runHooksOnEvents(recto: Recto): void {
  const { sessions, pages, delivery } = recto;
  const fire = (event: HookEvent): void => {
    recto.loginEnvironment
      .then((env) => runHook(recto.settings.hooks, event, recto.home, env))
      .catch((error: unknown) => recto.warn(messageOf(error)));
  };
  const about = (conversation: ConversationRef, session = sessions.showing(conversation)): object => ({
    ...{ agent: conversation.agent, conversationId: conversation.id },
    ...{ sessionId: session?.id ?? null, dir: session?.record.dir ?? null },
  });

  pages.on(
    'published',
    (conversation, page) =>
      conversation.agent !== WELCOME.agent && fire({ event: 'pagePublished', ...about(conversation), page }),
  );
  delivery.on('answered', (conversation, answer) => fire({ event: 'answerSent', ...about(conversation), answer }));

  const needing = new WeakSet<Session>();
  sessions.on('session-change', (session) => {
    if (session.state !== 'needs-you') return void needing.delete(session);
    if (needing.has(session)) return;
    needing.add(session);
    fire({
      event: 'needsYou',
      ...about(session.folder, session),
      title: session.title,
      detail: session.observation.detail,
    });
  });
}
