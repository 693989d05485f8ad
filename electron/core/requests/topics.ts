import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function topicHandlers(_parts: Parts): HandlersOf<'topics'> {
  return {};
}
