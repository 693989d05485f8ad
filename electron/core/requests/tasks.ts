import type { Parts } from '../parts';
import { updateTask } from '../tasks/updating';
import type { HandlersOf } from './handlers';

export function taskHandlers(parts: Parts): HandlersOf<'tasks' | 'worktrees'> {
  const { worktrees, board, leads, archive, fetching, records, writer, review } = parts;
  return {
    'tasks.list': async ({ withArchived }) => {
      await archive.reconcile();
      return [...(await board.readOpen()), ...(withArchived ? board.archived : [])];
    },
    'tasks.archived': () => archive.reconcile().then(() => board.archived),
    'tasks.conflicts': () => board.listConflicts(),
    'tasks.open': async ({ dir }) => ({ id: (await leads.open(dir, {})).id }),
    'tasks.tell': ({ dir, text, viewer }) => leads.tell(dir, text, { viewer }),
    'tasks.update': ({ dir, commit }) =>
      updateTask({ records, board, writer, baseOf: review.changes.baseOf }, dir, commit),
    'tasks.archive': ({ dir, skipsTeardown, viewer }) => archive.archive(dir, skipsTeardown, { viewer }),
    'tasks.bringBack': ({ taskId, viewer }) => archive.bringBack(taskId, { viewer }),
    'tasks.fetch': ({ dir }) => fetching.fetchNow(dir),
    'tasks.keepFetching': ({ dir, isWanted }) => fetching.keep(dir, isWanted),
    'worktrees.list': ({ dir, isAlone }) => worktrees.list(dir, isAlone),
    'worktrees.remove': ({ dir, worktree, skipsTeardown, viewer }) =>
      worktrees.remove(dir, worktree, { skipsTeardown, shownTo: { viewer } }),
  };
}
