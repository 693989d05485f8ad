import type { Parts } from '../parts';
import { sendDraft, typeForUser } from '../sessions/typing';
import { checkUploads, storeFile, storeImage, storeText } from '../sessions/uploads';
import type { HandlersOf } from './handlers';

export function composerHandlers({ home, sessions, queue }: Parts): HandlersOf<'composer'> {
  return {
    'composer.load'({ id }) {
      const { draft, sentMessages } = sessions.get(id).record;
      return { draft, history: sentMessages };
    },
    'composer.save': ({ id, draft }) => sessions.get(id).keepDraft(draft),
    'composer.storeImage': ({ name, bytes }) => storeImage(home, name, bytes),
    'composer.storeFile': ({ name, bytes }) => storeFile(home, name, bytes),
    'composer.storeText': ({ text }) => storeText(home, text),
    'composer.paste': ({ id, draft }) => typeForUser(sessions.get(id), { ...draft, pressEnter: false }),
    async 'composer.send'({ id, draft, isFromPhone }) {
      if (isFromPhone) await checkUploads(home, draft.images);
      await sendDraft(sessions.get(id), draft, isFromPhone);
    },
    async 'composer.queue'({ id, draft, isFromPhone }) {
      if (isFromPhone) await checkUploads(home, draft.images);
      await queue.add(sessions.get(id), draft);
    },
    'composer.takeBack': ({ id, messageId }) => queue.takeBack(sessions.get(id), messageId),
    'composer.sendToEach': ({ ids, text }) => queue.sendToEach(ids, text),
  };
}
