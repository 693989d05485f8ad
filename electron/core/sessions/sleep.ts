import type { Session } from './session';
import { isBoxEmpty } from './typing';

/** Stops an idle agent, which resumes when its tab is next shown. It refuses if that would lose anything. */
export async function putToSleep(session: Session): Promise<void> {
  const refuse = (reason: string): never => {
    throw new Error(`"${session.title}" stays awake: ${reason}.`);
  };
  if (!session.agent.hasConversations || (session.observation.unavailable && !session.record.conversationId))
    refuse('it could not be resumed');
  if (session.state !== 'idle') refuse('it is not idle');
  if (session.record.queued.length > 0) refuse('a message is queued for it');
  if (!(await isBoxEmpty(session))) refuse('its terminal has a draft or a dialog');
  await session.stop();
}
