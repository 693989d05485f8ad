import { resolve } from 'node:path';
import type { Choice } from '@shared/ask';
import { z } from 'zod';
import { expandHome } from '../../system/files/files';
import {
  AgentQuestion,
  type Ask,
  commandDetails,
  detailsOf,
  editsTitle,
  inOneLine,
  mcpToolWords,
  namesFor,
  QuestionOptions,
  questionOf,
  shortPath,
  TOOL_WORDS,
  type ToolWords,
  type Verdict,
} from '../ask';
import type { FileEdit } from '../ask-edit';
import { lenient } from '../reported-values';

const Suggestion = z.looseObject({
  type: z.string(),
  directories: lenient(z.array(z.string())),
  rules: lenient(z.array(z.looseObject({ toolName: z.string(), ruleContent: lenient(z.string()) }))),
});
type Suggestion = z.infer<typeof Suggestion>;

/** What the PermissionRequest hook is given. */
export const PermissionRequest = z.object({
  agent_id: lenient(z.string()),
  transcript_path: lenient(z.string()),
  cwd: z.string().catch(''),
  tool_name: z.string(),
  tool_input: z.record(z.string(), z.unknown()),
  permission_suggestions: z.array(Suggestion).catch([]),
});
export type PermissionRequest = z.infer<typeof PermissionRequest>;

const Questions = z.array(
  AgentQuestion.extend({ multiSelect: lenient(z.boolean()), options: QuestionOptions.default([]) }),
);

/** The modes that a plan's dialog offers depend on the account and the launch, and only its words tell them. */
const MODES: [words: RegExp, mode: string][] = [
  [/auto mode/, 'auto'],
  [/bypass/i, 'bypassPermissions'],
  [/accept edits/, 'acceptEdits'],
  [/manually approve/, 'default'],
];
const ALWAYS_OFFERED_MODE: Choice = { id: 'default', label: 'Yes, manually approve edits' };
/** The terminal lets the user edit this rule, and starts from a wider one than the hook is given. */
const EDITABLE_RULE = /(?<=ask again for: ).*/;

const TOOLS = new Map<string, ToolWords>([
  ['Bash', TOOL_WORDS.command],
  ['PowerShell', TOOL_WORDS.command],
  ['Read', TOOL_WORDS.read],
  ['Glob', TOOL_WORDS.list],
  ['Grep', TOOL_WORDS.search],
  ['WebFetch', TOOL_WORDS.fetch],
  ['WebSearch', TOOL_WORDS.webSearch],
  ['Agent', TOOL_WORDS.subagent],
  ['Skill', TOOL_WORDS.skill],
  ['NotebookEdit', { heading: 'Edit a notebook', verb: 'Edit' }],
  ['EnterPlanMode', { heading: 'Enter plan mode' }],
]);

function textIn({ tool_input }: PermissionRequest, ...keys: string[]): string | undefined {
  return keys.map((key) => tool_input[key]).find((value) => typeof value === 'string');
}

/** Words that Claude Code's report of the dialog holds, which tell it from another that is waiting. */
export function subjectOf(request: PermissionRequest): string | undefined {
  if (request.tool_name === 'ExitPlanMode') return 'approve plan';
  const isKnown = ['Bash', 'Read', 'Write', 'Edit', 'WebFetch'].includes(request.tool_name);
  return isKnown ? textIn(request, 'command', 'file_path', 'url') : undefined;
}

function toolWordsOf(name: string): ToolWords {
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
  return server && tool ? mcpToolWords(server, tool) : (TOOLS.get(name) ?? { heading: `Use the tool ${name}` });
}

function describeEdit({ tool_name, tool_input, cwd }: PermissionRequest): Pick<Ask, 'title' | 'edits' | 'details'> {
  const { file_path, content, old_string, new_string, replace_all, ...rest } = tool_input;
  const path = resolve(cwd, expandHome(String(file_path)));
  const [from, to] = [String(old_string), String(new_string)];
  const edit: FileEdit =
    tool_name === 'Write'
      ? { type: 'write', path, content: String(content) }
      : { type: 'replace', path, from, to, isEveryMatch: Boolean(replace_all), takesLineEnd: to === '' };
  return { title: editsTitle(cwd, [edit]), edits: [edit], details: detailsOf(rest) };
}

function describeCall(request: PermissionRequest): Pick<Ask, 'title' | 'heading' | 'edits' | 'details'> {
  const { tool_name, tool_input, cwd } = request;
  if (tool_name === 'Write' || tool_name === 'Edit') return describeEdit(request);
  const words = toolWordsOf(tool_name);
  const { command, description, ...rest } = tool_input;
  if (words === TOOL_WORDS.command)
    return { ...namesFor(words, String(command)), details: commandDetails(String(command), description, rest) };
  const path = textIn(request, 'file_path', 'notebook_path');
  const main = path ? shortPath(cwd, path) : textIn(request, 'url', 'query', 'pattern', 'skill', 'description');
  return { ...namesFor(words, (words.verb && main) || inOneLine(tool_input)), details: detailsOf(tool_input) };
}

/** Never more than the option's words say: a command's suggestions can hold a change of mode that they leave out. */
function suggestionsFor({ permission_suggestions }: PermissionRequest, label: string): Suggestion[] {
  return permission_suggestions.filter(({ type }) => type !== 'setMode' || /edits/.test(label));
}

function lastingChoices(request: PermissionRequest, options: string[]): Choice[] {
  const label = options.find((option) => option.startsWith('Yes, ') && !/auto mode/.test(option));
  const suggestions = label ? suggestionsFor(request, label) : [];
  if (!label || suggestions.length === 0) return [];
  const rules = suggestions.flatMap((each) => each.rules ?? []);
  const effects = [
    ...rules.map(({ toolName, ruleContent }) => (ruleContent ? `${toolName}(${ruleContent})` : toolName)),
    ...suggestions.flatMap(({ directories }) => directories ?? []),
  ];
  const ownRules = rules.map(({ ruleContent }) => ruleContent).join(', ');
  return [{ id: 'lasting', label: label.replace(EDITABLE_RULE, () => ownRules), effect: effects.join(', ') }];
}

function modeChoices(options: string[]): Choice[] {
  // Clearing the context is done by the dialog itself, and no reply can ask for it.
  const offered = options.filter((label) => label.startsWith('Yes') && !/clear context/.test(label));
  const choices = offered.flatMap((label) => {
    const [, id] = MODES.find(([words]) => words.test(label)) ?? [];
    return id ? { id, label } : [];
  });
  return choices.length > 0 ? choices : [ALWAYS_OFFERED_MODE];
}

/** `options` are those of the terminal's dialog. */
export function askOf(id: string, request: PermissionRequest, options: string[]): Ask {
  const { tool_name, agent_id } = request;
  const answerable = !agent_id;
  if (tool_name === 'ExitPlanMode')
    return {
      id,
      kind: 'plan',
      title: 'Plan',
      plan: textIn(request, 'plan'),
      choices: modeChoices(options),
      answerable,
    };
  if (tool_name === 'AskUserQuestion') {
    const asked = Questions.safeParse(request.tool_input.questions).data;
    const questions = asked?.map((each) => questionOf(each, { isMultiple: each.multiSelect }));
    return { id, kind: 'question', title: questions?.[0]?.text ?? 'A question', questions, answerable };
  }
  return {
    id,
    kind: 'permission',
    ...describeCall(request),
    choices: lastingChoices(request, options),
    answerable,
  };
}

export type Decision =
  | { behavior: 'deny'; message: string }
  | { behavior: 'allow'; updatedInput?: Record<string, unknown>; updatedPermissions?: object[] };

/** The hook's decision. It never has `interrupt`, which would end the turn before the model hears why. */
export function decisionFor(request: PermissionRequest, ask: Ask, verdict: Verdict): Decision {
  const { tool_input } = request;
  const { words } = verdict;
  if (verdict.type === 'no') return { behavior: 'deny', message: words || 'The user denied this.' };
  if (verdict.type === 'answers') {
    const texts = ask.questions?.map(({ text }) => text) ?? [];
    const given = texts.map((text, at) => [text, verdict.answers[at]?.join(', ')]).filter(([, answer]) => answer);
    // A note is passed on only with an answer, so words that come alone are the answer.
    const [noted = texts[0]] = given.at(-1) ?? [];
    const answers = Object.fromEntries(given.length > 0 ? given : [[noted, words]]);
    const annotations = words && given.length > 0 ? Object.fromEntries([[noted, { notes: words }]]) : undefined;
    return { behavior: 'allow', updatedInput: { ...tool_input, answers, annotations } };
  }
  const choice = ask.choices?.find(({ id }) => id === verdict.choice);
  if (ask.kind !== 'plan')
    return { behavior: 'allow', updatedPermissions: choice && suggestionsFor(request, choice.label) };
  return {
    behavior: 'allow',
    // Without this, Claude Code ignores the approval. It has no other field for words that come with one.
    updatedInput: words ? { ...tool_input, plan: `${ask.plan}\n\n${words}` } : tool_input,
    updatedPermissions: [{ type: 'setMode', mode: (choice ?? ALWAYS_OFFERED_MODE).id, destination: 'session' }],
  };
}
