import { Conflicts } from './conflicts';
import { Landings } from './landings';
import { TaskCommands } from './task-commands';
import { Tasks } from './tasks';
import { WorktreeRemoval } from './worktree-removal';

type Needs = ConstructorParameters<typeof Tasks>[0] &
  ConstructorParameters<typeof TaskCommands>[0] &
  ConstructorParameters<typeof WorktreeRemoval>[0] &
  ConstructorParameters<typeof Landings>[0];

export interface TaskParts {
  tasks: Tasks;
  worktrees: WorktreeRemoval;
  conflicts: Conflicts;
  landings: Landings;
}

export function buildTasks(given: Omit<Needs, 'commands' | 'onLanded'>): TaskParts {
  const { sessions, snapshots, baseOf } = given;
  const conflicts = new Conflicts(sessions, snapshots, baseOf);
  const parts = { ...given, commands: new TaskCommands(given) };
  return {
    tasks: new Tasks(parts),
    worktrees: new WorktreeRemoval(parts),
    conflicts,
    landings: new Landings({ ...given, onLanded: () => void conflicts.look() }),
  };
}
