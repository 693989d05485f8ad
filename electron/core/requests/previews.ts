import type { Previews } from '../previews/previews';
import type { Sessions } from '../sessions/sessions';
import type { HandlersOf } from './handlers';

export function previewHandlers(previews: Previews, sessions: Pick<Sessions, 'get'>): HandlersOf<'previews'> {
  return {
    'previews.open': ({ id, url }) => previews.open(sessions.get(id), url, 'user'),
    'previews.offer': ({ id, url }) => previews.open(sessions.get(id), url, 'agent'),
    'previews.agree': ({ id, url }) => previews.agree(sessions.get(id), url),
    'previews.decline': ({ id }) => previews.decline(sessions.get(id)),
    'previews.close': ({ id }) => previews.close(sessions.get(id)),
    'previews.noteAddress': ({ id, url }) => previews.noteAddress(sessions.get(id), url),
    'previews.notes': ({ id }) => previews.notesOf(sessions.get(id)),
    'previews.saveDraft': ({ id, draft }) => previews.saveDraft(sessions.get(id), draft),
    'previews.forgetSent': ({ id }) => previews.forgetSent(sessions.get(id)),
    'previews.readImage': ({ id, path }) => previews.readImage(sessions.get(id), path),
    'previews.send': ({ id, draft, errors }) => previews.send(sessions.get(id), draft, errors),
  };
}
