import type { Entry } from '@shared/history';
import { z } from 'zod';
import type { UsageRecord } from '../history-store';
import type { LineFormat } from '../jsonl-transcript';
import { Count, lenient } from '../reported-values';
import { effectsOf } from '../tool-effects';
import { describeArguments } from '../tool-text';

/** Copilot has hundreds of kinds of event, most of which say nothing to a reader. Each has a name of this shape. */
const KNOWN_SHAPE = /^(\w+(\.\w+)+|abort)$/;
const NOTES = new Map([
  ['abort', 'Interrupted'],
  ['session.compaction_complete', 'Conversation compacted'],
]);

/** In a transcript or in headless output. */
export const CopilotEvent = z.object({
  type: z.string(),
  agentId: lenient(z.string()),
  timestamp: lenient(z.string()),
  data: z.looseObject({
    content: lenient(z.string()),
    message: lenient(z.string()),
    delivery: lenient(z.string()),
    source: lenient(z.string()),
    attachments: lenient(z.array(z.unknown())),
    toolCallId: lenient(z.string()),
    toolName: lenient(z.string()),
    success: lenient(z.boolean()),
    result: lenient(z.object({ content: z.string() })),
    error: lenient(z.object({ message: z.string(), code: lenient(z.string()) })),
    shellExecution: lenient(z.object({ exitCode: z.int() })),
  }),
});
export type CopilotEvent = z.infer<typeof CopilotEvent>;

const Usage = z.object({
  model: z.string(),
  inputTokens: Count,
  outputTokens: Count,
  cacheReadTokens: Count,
  cacheWriteTokens: Count,
  accounting: lenient(z.object({ sourceSessionId: z.string(), sequence: Count })),
});

export function entriesOf({ type, agentId, data }: CopilotEvent, at: number): Entry[] {
  const { content: text = '', toolCallId: ref, toolName: title, arguments: input } = data;
  if (type === 'tool.execution_start')
    return [{ kind: 'tool', at, title, ref, text: describeArguments(input), ...effectsOf(title, input) }];
  if (type === 'tool.execution_complete') {
    const [output = '', exitCode] = [data.result?.content ?? data.error?.message, data.shellExecution?.exitCode];
    return [{ kind: 'result', at, ref, text: output, failed: !data.success || undefined, exitCode }];
  }
  if (agentId) return [];
  // A message with a source was put there by Copilot, as a skill's text is.
  if (type === 'user.message' && text.trim() && (data.source ?? 'user') === 'user')
    return [{ kind: 'user', at, text, isMidTurn: data.delivery === 'steering' || undefined }];
  if (type === 'assistant.message' && text.trim()) return [{ kind: 'agent', at, text }];
  const note = type === 'session.error' ? data.message : NOTES.get(type);
  return note ? [{ kind: 'note', at, text: note }] : [];
}

/** Its cost is in requests and credits, and not in money, so there is none here. */
function usageOf({ type, data }: CopilotEvent, at: number, conversationId: string): UsageRecord[] {
  const usage = type === 'session.usage_record' && Usage.safeParse(data.usage).data;
  if (!usage) return [];
  const { accounting: { sourceSessionId = conversationId, sequence = 0 } = {}, ...used } = usage;
  const inputTokens = Math.max(0, used.inputTokens - used.cacheReadTokens - used.cacheWriteTokens);
  const key = `${sourceSessionId} ${sequence} ${at}`;
  return [{ ...used, inputTokens, key, at, isInherited: sourceSessionId !== conversationId }];
}

export function copilotLines(conversationId: string): LineFormat<{ at: number }> {
  return {
    initial: { at: 0 },
    // The system prompt, and copies of whole requests.
    skips: (line) => /^\{"type":"(system\.message|model\.)/.test(line.toString('latin1', 0, 24)),
    read(record, state, into) {
      const event = CopilotEvent.safeParse(record).data;
      if (!event || !KNOWN_SHAPE.test(event.type)) return false;
      state.at = Date.parse(event.timestamp ?? '') || state.at;
      into.entries.push(...entriesOf(event, state.at));
      into.usage.push(...usageOf(event, state.at, conversationId));
      return true;
    },
  };
}
