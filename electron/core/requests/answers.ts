import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function answerHandlers({ answers }: Parts): HandlersOf<'answers'> {
  return {
    'answers.read': ({ target }) => answers.read(target),
    'answers.edit': ({ target, edits, editor }) => answers.edit(target, edits, editor),
    'answers.storeImage': ({ target, ...image }) => answers.storeImage(target, image),
    'answers.readImage': ({ target, path }) => answers.readImage(target, path),
    'answers.send': (outgoing) => answers.send(outgoing),
  };
}
