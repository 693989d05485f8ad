import type { Choice, Detail } from '@shared/ask';
import { z } from 'zod';
import {
  AgentQuestion,
  type Ask,
  commandDetails,
  detailsOf,
  QuestionOptions,
  questionOf,
  signed,
  type Verdict,
} from '../ask';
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

function textIn({ tool_input }: PermissionRequest, ...keys: string[]): string | undefined {
  return keys.map((key) => tool_input[key]).find((value) => typeof value === 'string');
}

/** Words that Claude Code's report of the dialog holds, which tell it from another that is waiting. */
export function subjectOf(request: PermissionRequest): string | undefined {
  if (request.tool_name === 'ExitPlanMode') return 'approve plan';
  const isKnown = ['Bash', 'Read', 'Write', 'Edit', 'WebFetch'].includes(request.tool_name);
  return isKnown ? textIn(request, 'command', 'file_path', 'url') : undefined;
}

function permissionDetails({ tool_name, tool_input }: PermissionRequest): Detail[] {
  const { command, description, file_path, content, old_string, new_string, replace_all, ...rest } = tool_input;
  const edit = (text: string): Detail[] => [
    { label: `${file_path}${replace_all ? ', every match' : ''}`, text, style: 'diff' },
    ...detailsOf(rest),
  ];
  if (tool_name === 'Edit') return edit(`${signed('-', String(old_string))}\n${signed('+', String(new_string))}`);
  if (tool_name === 'Write') return edit(signed('+', String(content)));
  return tool_name === 'Bash' ? commandDetails(String(command), description, rest) : detailsOf(tool_input);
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
    title: [tool_name, textIn(request, 'command', 'file_path', 'url')].filter(Boolean).join(': '),
    details: permissionDetails(request),
    choices: lastingChoices(request, options),
    answerable,
  };
}

/** The hook's decision. It never has `interrupt`, which would end the turn before the model hears why. */
export function decisionFor(request: PermissionRequest, ask: Ask, verdict: Verdict): object {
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
