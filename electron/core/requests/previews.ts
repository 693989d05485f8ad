import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function previewHandlers({ previews, sessions }: Parts): HandlersOf<'previews'> {
  return {
    'previews.open': ({ id, url }) => previews.open(sessions.get(id), url, 'user'),
    'previews.offer': ({ id, url }) => previews.open(sessions.get(id), url, 'page'),
    'previews.agree': ({ id, url }) => previews.agree(sessions.get(id), url),
    'previews.decline': ({ id }) => previews.decline(sessions.get(id)),
    'previews.close': ({ id }) => previews.close(sessions.get(id)),
    'previews.noteAddress': ({ id, url }) => previews.noteAddress(sessions.get(id), url),
    'previews.dismiss': ({ id, answerId }) => previews.dismiss(sessions.get(id), answerId),
  };
}
