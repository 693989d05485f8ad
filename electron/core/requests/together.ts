import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function togetherHandlers(_parts: Parts): HandlersOf<'together'> {
  return {};
}
