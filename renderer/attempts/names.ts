import type { TaskView } from '@shared/task';

/** Attempts may have the same title, and the same agent, but never the same branch. */
export function nameOf({ agentName, branch }: TaskView): string {
  return agentName ? `${agentName} (${branch})` : branch;
}
