import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function browsingHandlers(_parts: Parts): HandlersOf<'browsing'> {
  return {};
}
