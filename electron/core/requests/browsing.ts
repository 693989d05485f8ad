import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function browsingHandlers({ browsing, sessions }: Parts): HandlersOf<'browsing'> {
  return {
    'browsing.list': ({ id, known }) => browsing.list(sessions.get(id), known),
    'browsing.search': ({ id, search, among }) => browsing.search(sessions.get(id), search, among),
    'browsing.read': ({ id, ...question }) => browsing.read(sessions.get(id), question),
    'browsing.commentLines': ({ id, ...question }) => browsing.commentLines(sessions.get(id), question),
    'browsing.find': ({ id, path }) => browsing.find(sessions.get(id), path),
  };
}
