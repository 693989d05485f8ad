import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function retryHandlers({ retries }: Parts): HandlersOf<'retries'> {
  return {
    'retries.offer': ({ branchPrefix, ...turn }) => retries.offer(turn, branchPrefix),
    'retries.start': ({ prompt, branch, viewer, ...turn }) =>
      retries.start(turn, { prompt, branch, shownTo: { viewer } }),
  };
}
