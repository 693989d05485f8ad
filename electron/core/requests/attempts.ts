import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function attemptHandlers({ attempts }: Parts): HandlersOf<'attempts'> {
  return {
    'attempts.read': ({ dir }) => attempts.read(dir),
    'attempts.retriedPrompt': ({ dir }) => attempts.retriedPrompt(dir),
    'attempts.compare': ({ dir, other }) => attempts.compare(other, dir),
    'attempts.text': ({ dir, tree, path }) => attempts.textOf(dir, tree, path),
    'attempts.hunks': ({ dir, ...versions }) => attempts.hunksOf(dir, versions),
    'attempts.blob': ({ dir, blob }) => attempts.blobOf(dir, blob),
  };
}
