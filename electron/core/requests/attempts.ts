import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function attemptHandlers({ attempts }: Parts): HandlersOf<'attempts'> {
  return {
    'attempts.read': ({ dir }) => attempts.read(dir),
  };
}
