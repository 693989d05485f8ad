import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function topicHandlers({ topics }: Parts): HandlersOf<'topics'> {
  return { 'topics.read': ({ dir, name }) => topics.read(dir, name) };
}
