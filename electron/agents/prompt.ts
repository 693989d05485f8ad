import { UsageError } from '@shared/errors';
import { formatBytes, LIMITS } from '@shared/limits';
import { writeAtomically } from '../system/files/atomic-file';
import type { Agent, SessionContext } from './agent';

/** A new session's arguments, with the message that its agent is to start on. */
export function withPrompt(agent: Agent, args: string[], prompt: string | undefined): string[] {
  if (prompt === undefined) return args;
  if (!agent.promptArguments) throw new UsageError(`${agent.name} cannot be started with a prompt.`);
  if (!prompt.trim()) throw new UsageError('The prompt is empty.');
  const bytes = Buffer.byteLength(prompt);
  if (bytes > LIMITS.promptBytes)
    throw new UsageError(`The prompt is ${formatBytes(bytes)}, over the limit of ${formatBytes(LIMITS.promptBytes)}.`);
  // An agent prints its prompt, and an escape in it would act on the terminal.
  return [...args, ...agent.promptArguments(prompt.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\n\t]/gu, ''))];
}

/**
 * Any user of the machine can read a command line, so a launch puts its prompt in a private file. Gives a line that
 * names the file, to start an agent on when it has no other way to take the prompt.
 */
export async function keepPrompt({ exchange }: SessionContext, prompt: string): Promise<string> {
  await writeAtomically(exchange.prompt, prompt, { durable: false });
  return `My message is in the file ${exchange.prompt}. Read all of it, and do as it says.`;
}
