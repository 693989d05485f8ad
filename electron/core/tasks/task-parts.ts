import type { Needs } from '../../system/needs';
import { Archive } from './archive';
import { Attempts } from './attempts';
import { Board } from './board';
import { Fetching } from './fetching';
import { Landings } from './landings';
import { NewTasks } from './new-tasks';
import { TaskCommands } from './task-commands';
import { TaskLeads } from './task-leads';
import { WorktreeRemoval } from './worktree-removal';

type All = Needs<typeof NewTasks> &
  Needs<typeof TaskCommands> &
  Needs<typeof TaskLeads> &
  Needs<typeof Board> &
  Needs<typeof Fetching> &
  Needs<typeof WorktreeRemoval> &
  Needs<typeof Archive> &
  Needs<typeof Attempts> &
  Needs<typeof Landings>;

export interface TaskParts {
  newTasks: NewTasks;
  leads: TaskLeads;
  board: Board;
  fetching: Fetching;
  worktrees: WorktreeRemoval;
  archive: Archive;
  landings: Landings;
  attempts: Attempts;
}

export function buildTasks(
  given: Omit<All, keyof TaskParts | 'commands' | 'standings' | 'onLanded'> & Record<string, unknown>,
): TaskParts {
  const commands = new TaskCommands(given);
  const newTasks = new NewTasks({ ...given, commands });
  const leads = new TaskLeads({ ...given, newTasks });
  const board = new Board({ ...given, leads });
  const parts = { ...given, commands, leads, board, standings: board.standings };
  const worktrees = new WorktreeRemoval(parts);
  return {
    newTasks,
    leads,
    board,
    worktrees,
    fetching: new Fetching(parts),
    archive: new Archive({ ...parts, worktrees }),
    landings: new Landings({ ...parts, onLanded: () => void board.standings.look() }),
    attempts: new Attempts(parts),
  };
}
