import { messageOf } from '@shared/errors';
import { TaskQueue } from '../../system/scheduling';
import type { Names } from '../history/names';
import type { Session } from '../sessions/session';
import type { Sessions } from '../sessions/sessions';

interface Seen {
  title?: string;
  conversationId?: string;
  /** The title has changed since it was last stored. */
  isRenamed: boolean;
}

/** Gives a tab's name to its conversation, which outlasts the tab, and gives it back to a tab that resumes that. */
export function keepTabNames(sessions: Sessions, names: Names, warn: (message: string) => void): void {
  const seen = new WeakMap<Session, Seen>();
  const writes = new TaskQueue();

  const follow = (session: Session): void => {
    if (!session.agent.history) return;
    const { title, hasMessages, planKey } = session.record;
    const conversationId = hasMessages ? session.record.conversationId : undefined;
    const before = seen.get(session) ?? { title, isRenamed: false };
    const isRenamed = before.isRenamed || title !== before.title;
    seen.set(session, { title, conversationId, isRenamed: isRenamed && !conversationId });
    if (!conversationId || (!isRenamed && conversationId === before.conversationId)) return;

    const { conversation } = session;
    const settle = async (): Promise<void> => {
      if (isRenamed) return names.set(conversation, title);
      // A workspace file's title is for every conversation in that tab, and so tells none from another.
      if (title) return planKey ? undefined : names.setIfUnnamed(conversation, title);
      const name = await names.get(conversation);
      if (name && !session.record.title && session.conversation.id === conversationId) session.note({ title: name });
    };
    writes.run(settle).catch((error: unknown) => warn(`History could not keep a tab's name. ${messageOf(error)}`));
  };
  sessions.on('added', follow).on('session-change', follow);
}
