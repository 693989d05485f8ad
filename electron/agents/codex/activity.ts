import type { Activity } from '@shared/session';
import { z } from 'zod';
import { parseJson } from '../../system/files/files';
import { describeCall, openingOf, progressOf } from '../activity';
import { lenient } from '../reported-values';
import { textOfBlocks } from '../tool-text';

const WANTED = /"type":"(function_call|custom_tool_call|task_started|task_complete)"|"role":"assistant"/;
const LONGEST_SCRIPT = 50_000;

const Line = z.object({
  payload: z.object({
    type: z.string(),
    content: z.unknown().optional(),
    name: lenient(z.string()),
    arguments: lenient(z.string()),
    input: lenient(z.string()),
  }),
});

/** A string field of an object that is written as JSON or in a script. */
function fieldIn(code: string, name: string): string | undefined {
  const [, , value] = new RegExp(`\\b${name}["']?\\s*:\\s*(["'\`])((?:\\\\.|[^\\\\])*?)\\1`).exec(code) ?? [];
  return value?.replace(/\\(.)/g, (_all, escaped: string) => (escaped === 'n' ? ' ' : escaped));
}

/** Current models call their tools from a script, which is all that the rollout has until the call ends. */
function readCall(name: string, code: string): Activity {
  const tools = name === 'exec' ? [...code.matchAll(/\btools\.(\w+)\(/g)].map(([, tool = '']) => tool) : [name];
  const steps = tools.includes('update_plan') ? (code.match(/\{[^{}]*\}/g) ?? []) : [];
  const todos = progressOf(
    steps.flatMap((each) => {
      const [text, status] = [fieldIn(each, 'step'), fieldIn(each, 'status')];
      return text && status ? { text, status } : [];
    }),
  );
  const tool = tools.find((each) => each !== 'update_plan');
  const subject = { cmd: fieldIn(code, 'cmd'), filePath: /\*\*\* \w+ File: ([^\n\\]+)/.exec(code)?.[1] };
  return { ...(todos && { todos }), ...(tool && { doing: describeCall(tool, subject) }) };
}

/** What a rollout's line changes in what Codex is doing and what it last said. */
export function activityIn(text: string): Activity | undefined {
  const line = WANTED.test(text.slice(0, 300)) ? parseJson(text, Line) : undefined;
  if (!line) return undefined;
  const { type, content, name, input = line.payload.arguments } = line.payload;
  if (name && input !== undefined) return readCall(name, input.slice(0, LONGEST_SCRIPT));
  if (type === 'message')
    return { said: openingOf(textOfBlocks(content).replace(/<\/?proposed_plan>/g, '')), doing: undefined };
  return type.startsWith('task_') ? { doing: undefined } : undefined;
}
