import type { Entry } from '@shared/history';
import { z } from 'zod';
import type { ModelShare } from '../history-store';
import { type LineFormat, noteBranch } from '../jsonl-transcript';
import { Count, lenient } from '../reported-values';
import { effectsOf } from '../tool-effects';
import { describeArguments, textOfBlocks } from '../tool-text';

const BOOKKEEPING = /^(model_change|thinking_level_change|session_info|label|custom|context_edit|usage)$/;
const NOTES = new Map([
  ['compaction', 'Conversation compacted'],
  ['branch_summary', 'Went back to an earlier point'],
]);

const Usage = z.object({
  input: Count,
  output: Count,
  cacheRead: Count,
  cacheWrite: Count,
  cost: lenient(z.object({ total: Count })),
});
const Spending = z.object({ model: z.string(), usage: Usage });
const Call = z.object({ type: z.literal('toolCall'), id: z.string(), name: z.string(), arguments: z.unknown() });

/** In a transcript or in headless output. */
export const PiMessage = z.looseObject({
  role: z.string(),
  content: z.unknown().optional(),
  toolCallId: lenient(z.string()),
  isError: lenient(z.boolean()),
  stopReason: lenient(z.string()),
  errorMessage: lenient(z.string()),
  /** Of a command that the user ran with "!". */
  command: lenient(z.string()),
});
export type PiMessage = z.infer<typeof PiMessage>;

export function entriesOf(message: PiMessage, at: number): Entry[] {
  const { role, content, toolCallId: ref, isError, stopReason, errorMessage, command } = message;
  const text = textOfBlocks(content);
  if (role === 'user') return [{ kind: 'user', at, text }];
  if (role === 'bashExecution') return [{ kind: 'note', at, text: `!${command}` }];
  if (role === 'toolResult') {
    const exitCode = (isError && Number(/Command exited with code (\d{1,10})\s*$/.exec(text)?.[1])) || undefined;
    return [{ kind: 'result', at, ref, text, failed: isError || undefined, exitCode }];
  }
  if (role !== 'assistant') return [];
  const calls = (Array.isArray(content) ? content : []).flatMap((block) => Call.safeParse(block).data ?? []);
  const hasFailed = errorMessage && (stopReason === 'error' || stopReason === 'aborted');
  return [
    ...(text.trim() ? [{ kind: 'agent', at, text } as const] : []),
    ...calls.map(({ id, name, arguments: input }): Entry => {
      return { kind: 'tool', at, title: name, ref: id, text: describeArguments(input), ...effectsOf(name, input) };
    }),
    ...(hasFailed ? [{ kind: 'note', at, text: errorMessage } as const] : []),
  ];
}

/** Undefined for a call that failed before it had used anything. */
export function shareOf(record: unknown): ModelShare | undefined {
  const { model, usage } = Spending.safeParse(record).data ?? {};
  if (!model || !usage || usage.input + usage.output + usage.cacheRead + usage.cacheWrite === 0) return undefined;
  return {
    model,
    inputTokens: usage.input,
    outputTokens: usage.output,
    cacheReadTokens: usage.cacheRead,
    cacheWriteTokens: usage.cacheWrite,
    costUsd: usage.cost?.total || undefined,
  };
}

export const piLines: LineFormat<{ startedAt: number }> = {
  initial: { startedAt: 0 },

  findRewind({ id, parentId, timestamp, type, message }, rewinds) {
    const isPrompt = Object(message).role === 'user';
    if (!isPrompt && type !== 'branch_summary') return;
    noteBranch(rewinds, { id: String(id), parentId: String(parentId), at: Date.parse(String(timestamp)), isPrompt });
  },

  read(record, state, into) {
    const [type, at] = [String(record.type), Date.parse(String(record.timestamp)) || state.startedAt];
    const share = shareOf(type === 'usage' ? record : record.message);
    // A fork's copies keep their ids and times.
    if (share) into.usage.push({ ...share, key: `${record.id} ${at}`, at, isInherited: at < state.startedAt });
    const message = type === 'message' && PiMessage.safeParse(record.message).data;
    const note = type === 'custom_message' ? textOfBlocks(record.content) : NOTES.get(type);
    if (type === 'session') state.startedAt = at;
    else if (message) into.entries.push(...entriesOf(message, at));
    else if (note !== undefined) into.entries.push({ kind: 'note', at, text: note });
    else return BOOKKEEPING.test(type);
    return true;
  },
};
