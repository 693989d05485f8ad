import { Attempts } from './attempts';
import { Conflicts } from './conflicts';
import { Landings } from './landings';
import { NewTasks } from './new-tasks';
import { TaskCommands } from './task-commands';
import { WorktreeRemoval } from './worktree-removal';

type Needs = ConstructorParameters<typeof NewTasks>[0] &
  ConstructorParameters<typeof TaskCommands>[0] &
  ConstructorParameters<typeof WorktreeRemoval>[0] &
  ConstructorParameters<typeof Attempts>[0] &
  ConstructorParameters<typeof Landings>[0];

export interface TaskParts {
  newTasks: NewTasks;
  worktrees: WorktreeRemoval;
  conflicts: Conflicts;
  landings: Landings;
  attempts: Attempts;
}

export function buildTasks(given: Omit<Needs, 'commands' | 'onLanded'> & Record<string, unknown>): TaskParts {
  const { sessions, snapshots, baseOf } = given;
  const conflicts = new Conflicts(sessions, snapshots, baseOf);
  const parts = { ...given, commands: new TaskCommands(given) };
  return {
    newTasks: new NewTasks(parts),
    worktrees: new WorktreeRemoval(parts),
    conflicts,
    landings: new Landings({ ...given, onLanded: () => void conflicts.look() }),
    attempts: new Attempts(given),
  };
}
