import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function pullRequestHandlers(_parts: Parts): HandlersOf<'pullRequests'> {
  return {};
}
