import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function retryHandlers(_parts: Parts): HandlersOf<'retries'> {
  return {};
}
