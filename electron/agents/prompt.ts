import { UsageError } from '@shared/errors';
import { formatBytes, LIMITS } from '@shared/limits';
import { writeAtomically } from '../system/files/atomic-file';
import { exists } from '../system/files/files';
import type { Agent, LaunchContext, SessionContext } from './agent';
import { OUR_IMAGE, parseArguments } from './arguments';

/** How a new session is to begin. */
export interface Beginning {
  prompt?: string;
  /** The paths of images that go with the prompt. */
  images?: string[];
  model?: string;
  plansFirst?: boolean;
}

/** `args` are all that the session would get, the user's default ones included. */
export function whyNoPlan(agent: Agent, args: string[]): string | undefined {
  return agent.planArguments ? agent.whyNoPlan?.(args) : `${agent.name} has no plan mode that Recto can start.`;
}

/** A new session's arguments. `defaults` are those from the settings, which will be put before them. */
export function withBeginning(agent: Agent, defaults: string[], args: string[], beginning: Beginning): string[] {
  const { prompt, images = [], model, plansFirst } = beginning;
  const refusal = plansFirst && whyNoPlan(agent, [...defaults, ...args]);
  if (refusal) throw new UsageError(refusal);
  const options = [
    ...(model ? [`--model=${model}`] : []),
    ...(plansFirst ? (agent.planArguments ?? []) : []),
    ...images.map((path) => OUR_IMAGE + path),
  ];
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  return withPrompt(agent, args.toSpliced(end, 0, ...options), prompt);
}

/** The images that went with a session's first prompt, as far as they are still kept. */
export async function firstImagesIn(args: string[]): Promise<string[]> {
  const { images } = parseArguments(args, { none: [], one: [] });
  const areKept = await Promise.all(images.map(exists));
  return images.filter((_, at) => areKept[at]);
}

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
export async function keepPrompt(
  { exchange }: SessionContext,
  prompt: string,
  path = exchange.prompt,
): Promise<string> {
  await writeAtomically(path, prompt, { durable: false });
  return `My message is in the file ${path}. Read all of it, and do as it says.`;
}

/** Whether this launch is to give the first prompt. */
export function isPromptDue({ again }: LaunchContext): boolean {
  return !again || Boolean(again.lacksPrompt);
}
