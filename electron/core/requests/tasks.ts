import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function taskHandlers(parts: Parts): HandlersOf<'tasks' | 'worktrees'> {
  const { sessions, agents, tasks, worktrees, conflicts, landings } = parts;
  return {
    'tasks.start': ({ agents: ids, viewer, ...task }) =>
      tasks.startEach(
        ids.map((id) => agents.get(id)),
        { ...task, args: [], shownTo: { viewer } },
      ),
    'tasks.skipSetUp': ({ dir, viewer }) => tasks.skipSetUp(dir, { viewer }),
    'tasks.conflicts': () => conflicts.list(),
    'tasks.landing': ({ id }) => landings.describe(sessions.get(id)),
    'tasks.commit': ({ id, ...order }) => landings.commit(sessions.get(id), order),
    'tasks.merge': ({ id, ...order }) => landings.merge(sessions.get(id), order),
    'tasks.push': ({ id, ...order }) => landings.push(sessions.get(id), order),
    'worktrees.list': ({ dir, isAlone }) => worktrees.list(dir, isAlone),
    'worktrees.remove': ({ dir, worktree, skipsTeardown, viewer }) =>
      worktrees.remove(dir, worktree, skipsTeardown, { viewer }),
  };
}
