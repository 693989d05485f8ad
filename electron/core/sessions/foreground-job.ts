import { isLive } from '@shared/session';
import { cleanTitle } from '@shared/titles';
import { processDetails } from '../../system/processes/process-details';
import { listProcesses } from '../../system/processes/process-list';
import type { Session } from './session';

/** What a shell or a command's tab is running. Its state does not tell: a job that prints nothing looks idle. */
export async function foregroundJobOf({ agent, record, state, terminal }: Session): Promise<string | undefined> {
  if (!terminal || !isLive(state)) return undefined;
  if (agent.isCommandLine) return cleanTitle(record.args.join(' '));
  if (!agent.isShell || process.platform === 'win32') return undefined;
  const processes = await listProcesses();
  const shell = processes.find(({ pid }) => pid === terminal.pid);
  if (!shell || shell.foreground === shell.group) return undefined;
  // Not the group's leader by its id: the first program of a pipeline may have ended.
  const job = processes.find(({ group }) => group === shell.foreground);
  return job && (cleanTitle((await processDetails.commandLineOf(job.pid)).join(' ')) || 'a program');
}
