// An agent that Recto knows only by a row of data: its command, and a few flags.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { CustomAgent } from '@shared/settings';
import { splitWords } from '../../system/processes/shell-words';
import type { Agent, Launch, LaunchContext } from '../agent';
import { OUR_PROMPT, splitOffPrompt } from '../arguments';
import { keepPrompt } from '../prompt';
import { watchTurns } from './watch-turns';

const STDIN = '{stdin}';

/** Throws what is wrong with its command or flags. */
export function checkCustomAgent({ name, command, promptFlags, idFlags, resumeFlags }: CustomAgent): void {
  for (const line of [command, promptFlags, idFlags, resumeFlags]) splitWords(line ?? '');
  if (promptFlags && !/\{(prompt|promptFile|stdin)\}/.test(promptFlags))
    throw new Error(`${name}'s flags for a first prompt need {prompt}, {promptFile} or {stdin}.`);
  if (idFlags && !idFlags.includes('{id}')) throw new Error(`${name}'s flags for a chosen id need {id}.`);
  if (resumeFlags?.includes('{id}') && !idFlags)
    throw new Error(`${name} can be resumed by {id} only if it also has flags for a chosen id.`);
}

function filledIn(flags: string | undefined, values: Record<string, string>): string[] {
  const fill = (word: string): string =>
    word.replace(/\{(\w+)\}/g, (mark, name: string) => (Object.hasOwn(values, name) ? String(values[name]) : mark));
  return splitWords(flags ?? '')
    .filter((word) => word !== STDIN)
    .map(fill);
}

function firstMessageIn(args: string[]): string | undefined {
  const { prompt, images } = splitOffPrompt(args);
  return prompt && [prompt, ...images].join('\n');
}

async function passPrompt(flags: string | undefined, context: LaunchContext): Promise<Pick<Launch, 'args' | 'input'>> {
  const message = firstMessageIn(context.args);
  if (!flags || !message || context.again) return { args: [] };
  const promptFolder = context.exchange.agentFolder;
  const promptFile = join(promptFolder, 'prompt.txt');
  const prompt = await keepPrompt(context, message, promptFile);
  return {
    args: filledIn(flags, { prompt, promptFile, promptFolder }),
    input: flags.includes(STDIN) ? promptFile : undefined,
  };
}

export function customAgent(row: CustomAgent): Agent {
  const { id, name, command: line, idFlags, resumeFlags, env } = row;
  // There a program's standard input cannot be a file while its keys come from the terminal.
  const promptFlags = process.platform === 'win32' && row.promptFlags?.includes(STDIN) ? undefined : row.promptFlags;
  let program = line;
  try {
    program = splitWords(line)[0] ?? line;
  } catch {
    // The agent is listed as missing, and launching it gives the reason.
  }
  return {
    id,
    name,
    program: { command: program, installHint: `Check its command in the settings: ${line}`, reportsVersion: false },
    hasConversations: false,
    // Without an id it might resume another tab's conversation.
    asksBeforeRestart: !resumeFlags?.includes('{id}'),

    async launch(context) {
      checkCustomAgent(row);
      const { again, exchange } = context;
      const [command = '', ...own] = splitWords(line);
      const resumes = Boolean(resumeFlags && again?.wasUsed);
      const conversationId = (resumes && again?.conversationId) || (idFlags ? randomUUID() : exchange.sessionId);
      const choosing = filledIn(resumes ? resumeFlags : idFlags, { id: conversationId });
      const { args, input } = await passPrompt(promptFlags, context);
      const { rest } = splitOffPrompt(context.args);
      return { command, args: [...own, ...choosing, ...rest, ...args], input, env, conversationId };
    },

    watch: (context) => watchTurns(context, Boolean(promptFlags && firstMessageIn(context.args))),

    promptArguments: (prompt) => [OUR_PROMPT + prompt],

    draftIn: (args) => (promptFlags ? undefined : firstMessageIn(args)),
  };
}

/** It is listed only where its program is installed. */
export function presetAgent(row: CustomAgent): Agent {
  return { ...customAgent(row), program: { command: row.command, reportsVersion: true }, isUntested: true };
}
