import type { SessionState } from '@shared/session';
import type { Stage, TaskFigures } from '@shared/task';

export interface StageFacts {
  isArchived: boolean;
  /** Its agent has yet to start. */
  isSettingUp: boolean;
  /** The states of its agents' sessions. One that waits for the answer to a page counts as needing the user. */
  agents: SessionState[];
  /** Its set-up or its agent's last turn has failed, or its folder cannot be read. */
  hasProblem: boolean;
  figures: Pick<TaskFigures, 'files' | 'unread' | 'isLanded'>;
}

/** What an agent is doing now comes first, then what has gone wrong, and then how far the work has come. */
export function stageOf({ isArchived, isSettingUp, agents, hasProblem, figures }: StageFacts): Stage {
  if (isArchived) return 'archived';
  if (agents.includes('needs-you')) return 'needs-you';
  if (agents.includes('working')) return 'working';
  if (figures.isLanded) return 'landed';
  if (hasProblem) return 'failing';
  if (isSettingUp) return 'waiting';
  if (figures.files === 0) return 'empty';
  return figures.unread > 0 ? 'to-review' : 'ready';
}
