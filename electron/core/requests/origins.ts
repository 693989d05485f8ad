import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function originHandlers(_parts: Parts): HandlersOf<'origins'> {
  return {};
}
