import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function checkHandlers(_parts: Parts): HandlersOf<'checks'> {
  return {};
}
