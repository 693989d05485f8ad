// What a Codex server asks of its clients, as asks, and the replies that it takes.
import type { Choice, Detail } from '@shared/ask';
import { parse as splitWords } from 'shell-quote';
import { z } from 'zod';
import {
  AgentQuestion,
  type Ask,
  detailsOf,
  editsTitle,
  inOneLine,
  mcpToolWords,
  namesFor,
  QuestionOptions,
  questionOf,
  TOOL_WORDS,
  type Verdict,
} from '../ask';
import type { FileEdit } from '../ask-edit';
import { lenient } from '../reported-values';

export const CodexQuestions = z.array(
  AgentQuestion.extend({
    id: z.string(),
    isOther: lenient(z.boolean()),
    isSecret: lenient(z.boolean()),
    options: QuestionOptions.catch([]),
  }),
);

export const FileChange = z.object({
  type: z.literal('fileChange'),
  id: z.string(),
  changes: z.array(
    z.object({
      path: z.string(),
      kind: z.object({ type: z.string(), move_path: lenient(z.string()) }),
      diff: z.string(),
    }),
  ),
});
export type FileChange = z.infer<typeof FileChange>;

const Amendment = z.object({
  acceptWithExecpolicyAmendment: z.object({ execpolicy_amendment: z.array(z.string()) }),
});

export const RequestParams = z.object({
  threadId: z.string(),
  turnId: lenient(z.string()),
  itemId: lenient(z.string()),
  reason: lenient(z.string()),
  command: lenient(z.string()),
  cwd: lenient(z.string()),
  availableDecisions: z.array(z.unknown()).catch([]),
  additionalPermissions: z.unknown().optional(),
  networkApprovalContext: z.unknown().optional(),
  grantRoot: z.unknown().optional(),
  permissions: z.unknown().optional(),
  questions: lenient(CodexQuestions),
  message: lenient(z.string()),
  serverName: lenient(z.string()),
  _meta: lenient(z.object({ codex_approval_kind: z.string(), tool_params: z.unknown().optional() })),
});
export type RequestParams = z.infer<typeof RequestParams>;

/** An ask, and the reply that each verdict makes. One that only the terminal can answer has none. */
export interface ReadRequest {
  ask: Omit<Ask, 'id' | 'answerable'>;
  replyTo?(verdict: Verdict): object;
}

/** A question is known from the server or from the rollout, and must be the same ask either way. */
export function questionId(turnId: string | undefined, callId: string | undefined): string {
  return `${turnId}-${callId}`;
}

export function questionAsk(asked: z.infer<typeof CodexQuestions>): ReadRequest['ask'] {
  const questions = asked.map((each) =>
    questionOf(each, { takesOther: each.isOther !== false || each.options.length === 0 }),
  );
  return { kind: 'question', title: questions[0]?.text ?? 'A question', questions };
}

function readQuestions({ questions = [] }: RequestParams): ReadRequest {
  const ask = questionAsk(questions);
  // An answer in the pane is stored, and a secret must not be.
  if (questions.some(({ isSecret }) => isSecret)) return { ask: { kind: 'question', title: ask.title } };
  const replyTo = (verdict: Verdict): object => {
    const answers = questions.map(({ id, options }, at) => {
      const given = verdict.type === 'answers' ? (verdict.answers[at] ?? []) : [];
      const said = at === questions.length - 1 && verdict.words ? [...given, verdict.words] : given;
      const asTheTuiDoes = (text: string): string =>
        options.some(({ label }) => label === text) ? text : `user_note: ${text}`;
      return [id, { answers: said.map(asTheTuiDoes) }];
    });
    return { answers: Object.fromEntries(answers) };
  };
  return { ask, replyTo };
}

/** Why it is asked, and all that is granted beside the command or edit itself. */
function circumstances(params: RequestParams): Detail[] {
  const { reason, cwd, additionalPermissions, networkApprovalContext, grantRoot, permissions } = params;
  const granted = { in: cwd, permissions: additionalPermissions ?? permissions, network: networkApprovalContext };
  const given = Object.entries({ ...granted, 'may write under': grantRoot }).filter(([, value]) => value);
  return [...(reason ? [{ text: reason, style: 'words' } as const] : []), ...detailsOf(Object.fromEntries(given))];
}

function decided(lasting: unknown): ReadRequest['replyTo'] {
  return (verdict) => ({ decision: verdict.type !== 'yes' ? 'decline' : verdict.choice ? lasting : 'accept' });
}

/** Codex hands each command to a shell as one quoted word, which is hard to read. */
function scriptOf(command: string): string {
  const [shell, flag, script, ...more] = splitWords(command, (name) => `$${name}`);
  const isShell = typeof shell === 'string' && /^(\/usr)?\/bin\/(ba|z)?sh$/.test(shell);
  return isShell && (flag === '-lc' || flag === '-c') && typeof script === 'string' && !more.length ? script : command;
}

function readCommand(params: RequestParams): ReadRequest {
  const command = scriptOf(params.command ?? '');
  const [amendment] = params.availableDecisions.flatMap((each) => Amendment.safeParse(each).data ?? []);
  const prefix = amendment?.acceptWithExecpolicyAmendment.execpolicy_amendment.join(' ');
  const label = `Yes, and don't ask again for commands that start with \`${prefix}\``;
  // The TUI leaves out one that would take more than a line.
  const choices: Choice[] = prefix && !/[\r\n]/.test(prefix) ? [{ id: 'lasting', label }] : [];
  const details: Detail[] = [...(command ? [{ text: command, style: 'code' } as const] : []), ...circumstances(params)];
  const names = namesFor(
    params.networkApprovalContext && !command ? { heading: 'Use the network' } : TOOL_WORDS.command,
    command || params.reason,
  );
  return { ask: { kind: 'permission', ...names, details, choices }, replyTo: decided(amendment) };
}

function editOf({ path, kind, diff }: FileChange['changes'][number]): FileEdit {
  // Codex adds a file even over one that is there.
  if (kind.type === 'add') return { type: 'write', path, content: diff };
  if (kind.type === 'delete') return { type: 'delete', path };
  return { type: 'patch', path, movedTo: kind.move_path, diff: diff.replace(/\n\nMoved to: .*$/, '') };
}

function readEdit(params: RequestParams, dir: string, edit: FileChange | undefined): ReadRequest {
  if (!edit)
    return { ask: { kind: 'permission', ...namesFor({ heading: 'Edit files' }), details: circumstances(params) } };
  const edits = edit.changes.map(editOf);
  const ask: ReadRequest['ask'] = {
    kind: 'permission',
    title: editsTitle(dir, edits),
    edits,
    details: circumstances(params),
    choices: [{ id: 'lasting', label: "Yes, and don't ask again for these files" }],
  };
  return { ask, replyTo: decided('acceptForSession') };
}

/** Codex asks this way before an MCP tool. An MCP server's own form comes the same way, and is left to the terminal. */
function readElicitation({ message: title = 'An MCP server asks', serverName, _meta }: RequestParams): ReadRequest {
  if (_meta?.codex_approval_kind !== 'mcp_tool_call') return { ask: { kind: 'question', title } };
  // Only the message names the tool.
  const [, tool] = /run tool "(.+)"\?$/.exec(title) ?? [];
  const words = serverName && tool ? mcpToolWords(serverName, tool) : { heading: title };
  const input = _meta.tool_params ?? {};
  return {
    ask: { kind: 'permission', ...namesFor(words, inOneLine({ ...input })), details: detailsOf({ arguments: input }) },
    replyTo: ({ type }) => ({ action: type === 'yes' ? 'accept' : 'decline', content: null, _meta: null }),
  };
}

/** Undefined for a request that is not for the user. `edit` is the item that it names, if that is an edit. */
export function readRequest(
  method: string,
  given: RequestParams,
  dir: string,
  edit?: FileChange,
): ReadRequest | undefined {
  // The session's own folder goes without saying.
  const params = { ...given, cwd: given.cwd === dir ? undefined : given.cwd };
  if (method === 'item/commandExecution/requestApproval') return readCommand(params);
  if (method === 'item/fileChange/requestApproval') return readEdit(params, dir, edit);
  if (method === 'item/tool/requestUserInput') return readQuestions(params);
  if (method === 'mcpServer/elicitation/request') return readElicitation(params);
  if (!method.endsWith('/requestApproval')) return undefined;
  const names = namesFor({ heading: 'Get wider permissions' }, params.reason);
  return { ask: { kind: 'permission', ...names, details: circumstances(params) } };
}
