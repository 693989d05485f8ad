import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function timelineHandlers(_parts: Parts): HandlersOf<'timeline'> {
  return {};
}
