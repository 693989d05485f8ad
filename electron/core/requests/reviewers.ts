import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function reviewerHandlers({ reviewers }: Parts): HandlersOf<'reviewers'> {
  return {
    'reviewers.read': (question) => reviewers.read(question),
    'reviewers.refresh': ({ dir }) => reviewers.refresh(dir),
    'reviewers.reply': (order) => reviewers.reply(order),
    'reviewers.resolve': (order) => reviewers.resolve(order),
  };
}
