import type { RetryOf, TaskView } from '@shared/task';
import { lastSegment } from '../ui/format';

/** Attempts may have the same title, and the same agent, but never the same branch. */
export function nameOf({ agentName, branch }: TaskView): string {
  return agentName ? `${agentName} (${branch})` : branch;
}

export function nameOfOriginal({ dir, branch }: RetryOf): string {
  return branch ? `${lastSegment(dir)} (${branch})` : lastSegment(dir);
}
