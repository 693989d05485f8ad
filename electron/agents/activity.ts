import type { Todos } from '@shared/session';

const SAID_CHARACTERS = 1000;
const VERBS: [RegExp, string][] = [
  [/^(bash|shell|exec.*)$/i, 'Running'],
  [/^(read|view)$/i, 'Reading'],
  [/^(.*edit|write|create|apply_patch)$/i, 'Editing'],
  [/^(grep|glob|web_?search)$/i, 'Searching for'],
];
const SUBJECTS = ['command', 'cmd', 'file_path', 'filePath', 'pattern', 'query', 'url', 'path'];

/** An item of an agent's to-do list. The agents have the same words for its status. */
export interface Todo {
  text: string;
  status: string;
}

export function progressOf(list: Todo[]): Todos | undefined {
  const kept = list.filter(({ status }) => status !== 'cancelled' && status !== 'deleted');
  if (kept.length === 0) return undefined;
  const done = kept.filter(({ status }) => status === 'completed').length;
  return { done, total: kept.length, current: kept.find(({ status }) => status === 'in_progress')?.text };
}

/** A tool call in a few words: the agent's own, if it gave any. */
export function describeCall(tool: string, input: unknown): string {
  const fields = new Map(Object.entries(input ?? {}).filter(([, value]) => typeof value === 'string'));
  const verb = VERBS.find(([names]) => names.test(tool))?.[1];
  const key = SUBJECTS.find((name) => fields.has(name)) ?? '';
  const subject = String(fields.get(key) ?? '');
  const described = (verb === 'Running' || /^(agent|task)$/i.test(tool)) && fields.get('description');
  const words =
    described ||
    `${verb ?? `Using ${tool.replace(/^mcp__/, '')}`} ${/path$/i.test(key) ? subject.split(/[\\/]/).at(-1) : subject}`;
  return openingOf(String(words));
}

/** As much of a reply as is shown outside the terminal. */
export function openingOf(reply: string): string {
  return reply.trim().slice(0, SAID_CHARACTERS);
}
