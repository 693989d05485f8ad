import type { Needs } from '../../system/needs';
import { Archive } from './archive';
import { Attempts } from './attempts';
import { Board } from './board';
import { Fetching } from './fetching';
import { HeldStarts } from './held-starts';
import { Landings } from './landings';
import { NewTasks } from './new-tasks';
import { TaskCommands } from './task-commands';
import { TaskLeads } from './task-leads';
import { WaitingTasks } from './waiting-tasks';
import { WorktreeRemoval } from './worktree-removal';

type All = Needs<typeof NewTasks> &
  Needs<typeof TaskCommands> &
  Needs<typeof TaskLeads> &
  Needs<typeof Board> &
  Needs<typeof Fetching> &
  Needs<typeof WorktreeRemoval> &
  Needs<typeof Archive> &
  Needs<typeof Attempts> &
  Needs<typeof HeldStarts> &
  Needs<typeof WaitingTasks> &
  Needs<typeof Landings>;

export interface TaskParts {
  newTasks: NewTasks;
  waitingTasks: WaitingTasks;
  leads: TaskLeads;
  board: Board;
  fetching: Fetching;
  worktrees: WorktreeRemoval;
  archive: Archive;
  landings: Landings;
  attempts: Attempts;
}

export function buildTasks(
  given: Omit<All, keyof TaskParts | 'commands' | 'standings' | 'onLanded' | 'waitOf' | 'heldStarts' | 'isMoving'> &
    Record<string, unknown>,
): TaskParts {
  const commands = new TaskCommands(given);
  const newTasks = new NewTasks({ ...given, commands });
  const leads = new TaskLeads({ ...given, newTasks });
  const waitingTasks: WaitingTasks = new WaitingTasks({
    ...given,
    newTasks,
    heldStarts: new HeldStarts({ ...given, commands, newTasks }),
    isMoving: (top) => worktrees.moving.has(top),
  });
  const board = new Board({ ...given, leads, waitOf: (task) => waitingTasks.of(task) });
  const parts = { ...given, commands, leads, board, standings: board.standings };
  const worktrees: WorktreeRemoval = new WorktreeRemoval(parts);
  return {
    newTasks,
    waitingTasks,
    leads,
    board,
    worktrees,
    fetching: new Fetching(parts),
    archive: new Archive({ ...parts, worktrees }),
    landings: new Landings({ ...parts, onLanded: () => void board.standings.look() }),
    attempts: new Attempts(parts),
  };
}
