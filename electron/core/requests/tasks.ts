import type { AgentRegistry } from '../../agents/registry';
import type { Sessions } from '../sessions/sessions';
import type { Conflicts } from '../tasks/conflicts';
import type { Landings } from '../tasks/landings';
import type { Tasks } from '../tasks/tasks';
import type { WorktreeRemoval } from '../tasks/worktree-removal';
import type { HandlersOf } from './handlers';

interface Parts {
  sessions: Pick<Sessions, 'get'>;
  agents: Pick<AgentRegistry, 'get'>;
  tasks: Tasks;
  worktrees: WorktreeRemoval;
  conflicts: Conflicts;
  landings: Landings;
}

export function taskHandlers({
  sessions,
  agents,
  tasks,
  worktrees,
  conflicts,
  landings,
}: Parts): HandlersOf<'tasks' | 'worktrees'> {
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
