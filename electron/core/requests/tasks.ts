import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function taskHandlers(parts: Parts): HandlersOf<'tasks' | 'worktrees'> {
  const { worktrees, conflicts } = parts;
  const notBuilt = (): never => {
    throw new Error('Not built yet.');
  };
  return {
    'tasks.conflicts': () => conflicts.list(),
    'tasks.open': notBuilt,
    'tasks.tell': notBuilt,
    'tasks.update': notBuilt,
    'tasks.archive': notBuilt,
    'tasks.bringBack': notBuilt,
    'tasks.fetch': notBuilt,
    'tasks.keepFetching': notBuilt,
    'tasks.list': notBuilt,
    'tasks.archived': notBuilt,
    'worktrees.list': ({ dir, isAlone }) => worktrees.list(dir, isAlone),
    'worktrees.remove': ({ dir, worktree, skipsTeardown, viewer }) =>
      worktrees.remove(dir, worktree, skipsTeardown, { viewer }),
  };
}
