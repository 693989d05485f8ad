import type { Agent } from '../../agents/agent';
import { processDetails } from '../../system/processes/process-details';
import type { Phase } from './life';

/** Where a shell's user has gone, so that its tab can follow. */
export async function shellFolderOf(agent: Agent, phase: Phase): Promise<string | undefined> {
  // Elsewhere each look would start a process.
  if (process.platform !== 'linux') return undefined;
  if (!agent.isShell || phase.name !== 'running' || phase.terminal.signals.output === 'none') return undefined;
  return processDetails.workingFolderOf(phase.terminal.pid);
}
