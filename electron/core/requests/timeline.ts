import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function timelineHandlers({ timelines, sessions }: Parts): HandlersOf<'timeline'> {
  return {
    'timeline.read': ({ id, conversationId, at }) => timelines.read(sessions.get(id), conversationId, at),
    'timeline.output': ({ id, conversationId, outputKey }) =>
      timelines.output(sessions.get(id), conversationId, outputKey),
  };
}
