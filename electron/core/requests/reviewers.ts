import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function reviewerHandlers(_parts: Parts): HandlersOf<'reviewers'> {
  return {};
}
