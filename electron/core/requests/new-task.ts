import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function newTaskHandlers({ agents, newTasks }: Parts): HandlersOf<'newTask'> {
  return {
    'newTask.start': ({ agents: ids, viewer, ...task }) =>
      newTasks.startEach(
        ids.map((id) => agents.get(id)),
        { ...task, args: [], shownTo: { viewer } },
      ),
    'newTask.skipSetUp': ({ dir, viewer }) => newTasks.skipSetUp(dir, { viewer }),
  };
}
