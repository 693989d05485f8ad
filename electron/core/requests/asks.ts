import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function askHandlers({ asks, replies, sessions }: Parts): HandlersOf<'asks' | 'replies'> {
  return {
    'asks.list': ({ id }) => asks.list(id),
    'asks.details': ({ id, askId }) => asks.details(sessions.get(id), askId),
    'asks.decide': ({ id, askId, isAllowed, choice, reason, digest }) =>
      asks.decide(
        sessions.get(id),
        askId,
        isAllowed ? { type: 'yes', choice, words: '' } : { type: 'no', words: reason.trim() },
        digest,
      ),
    'replies.list': ({ id }) => replies.list(sessions.get(id)),
    'replies.open': ({ id, key, before }) => replies.open(sessions.get(id), key, before),
  };
}
