import { isAbsolute, relative } from 'node:path';
import type { AskKind, Choice, Detail } from '@shared/ask';
import { Refusal } from '@shared/errors';
import { z } from 'zod';
import { isInside } from '../system/files/files';
import type { FileEdit } from './ask-edit';
import { lenient } from './reported-values';

export const QuestionOptions = z.array(z.object({ label: z.string(), description: lenient(z.string()) }));

/** What a question has in every agent's own format. */
export const AgentQuestion = z.object({ question: z.string(), header: lenient(z.string()), options: QuestionOptions });

export interface Question {
  header?: string;
  text: string;
  options: z.infer<typeof QuestionOptions>;
  isMultiple: boolean;
  /** Whether words of the user's own can stand in for an option. */
  takesOther: boolean;
}

/** A plan, question or permission of the agent's own, that it is waiting on. */
export interface Ask {
  /** Names this very request, and stays the same across a restart of the app. */
  id: string;
  kind: AskKind;
  title: string;
  /** False if only the terminal's dialog can answer it. */
  answerable: boolean;
  /** In Markdown. */
  plan?: string;
  questions?: Question[];
  /** The tool and its effect, in a few words. With `edits`, the core says what they would do instead. */
  heading?: string;
  edits?: FileEdit[];
  details?: Detail[];
  /** How many of the agent's other requests a denial of this one refuses too. */
  alsoRefuses?: number;
  choices?: Choice[];
  /** The turn is over, so a notice does not wait for this dialog. */
  isAfterTurn?: boolean;
}

/** What the user chose. `words` is all else that they said, and may be empty. */
export type Verdict = { words: string } & (
  | { type: 'yes'; choice?: string }
  | { type: 'no' }
  /** For each question, the options' labels or the user's own words. */
  | { type: 'answers'; answers: string[][] }
);

/** The terminal's dialog was answered first, or the agent has moved on. */
export class AskClosedError extends Refusal {
  constructor() {
    super('The agent is no longer waiting for this.');
  }
}

export function questionOf(
  { question, header, options }: z.infer<typeof AgentQuestion>,
  { isMultiple = false, takesOther = true }: Partial<Pick<Question, 'isMultiple' | 'takesOther'>>,
): Question {
  return { text: question, header, options, isMultiple, takesOther };
}

/** A command, the agent's own words for it, and the rest of the tool's input. */
export function commandDetails(command: string, description: unknown, rest: Record<string, unknown>): Detail[] {
  const said: Detail[] = typeof description === 'string' ? [{ text: description, style: 'words' }] : [];
  return [{ text: command, style: 'code' }, ...said, ...detailsOf(rest)];
}

/** Every value in a tool's input, so that nothing is allowed unseen. */
export function detailsOf(input: Record<string, unknown>): Detail[] {
  return Object.entries(input).map(([label, value]) => ({
    label,
    text: typeof value === 'string' ? value : JSON.stringify(value, null, 2),
    style: 'code',
  }));
}

/** A path for a title. The session's own folder goes without saying. */
export function shortPath(dir: string, path: string): string {
  return (isAbsolute(path) && isInside(dir, path) && relative(dir, path)) || path;
}

export function editsTitle(dir: string, edits: FileEdit[]): string {
  const [only] = edits.length === 1 ? edits : [];
  const verb = only?.type === 'write' ? 'Write' : only?.type === 'delete' ? 'Delete' : 'Edit';
  return `${verb}: ${edits.map(({ path }) => shortPath(dir, path)).join(', ')}`;
}

/** What a tool is called in a card's heading, and in a title before the thing that it acts on. */
export const TOOL_WORDS = {
  command: { heading: 'Run a command', verb: 'Run' },
  read: { heading: 'Read a file', verb: 'Read' },
  list: { heading: 'List files', verb: 'List' },
  search: { heading: 'Search in files', verb: 'Search for' },
  fetch: { heading: 'Fetch a web page', verb: 'Fetch' },
  webSearch: { heading: 'Search the web', verb: 'Search the web for' },
  subagent: { heading: 'Start a subagent', verb: 'Start a subagent' },
  skill: { heading: 'Use a skill', verb: 'Use the skill' },
};
export interface ToolWords {
  heading: string;
  verb?: string;
}

export function mcpToolWords(server: string, tool: string): ToolWords {
  return { heading: `Call ${tool} on the server ${server}` };
}

export function namesFor({ heading, verb = heading }: ToolWords, subject?: string): Pick<Ask, 'heading' | 'title'> {
  return { heading, title: subject ? `${verb}: ${subject}` : heading };
}

/** A tool's input in one line, which tells two calls of it apart. */
export function inOneLine(input: Record<string, unknown>): string {
  return detailsOf(input)
    .map(({ label, text }) => `${label} ${text}`)
    .join(', ');
}
