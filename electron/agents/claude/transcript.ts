import type { Entry } from '@shared/history';
import type { Tokens } from '@shared/usage';
import { z } from 'zod';
import type { LineFormat } from '../jsonl-transcript';
import { describeArguments, textOfBlocks } from '../tool-text';

const BOOKKEEPING =
  /^(ai-title|custom-title|agent-.*|last-prompt|.*mode|queue-operation|file-history-.*|tools-used|api-request.*|atis-latch|call-started|summary|progress|tag|pr-link|worktree-state|content-replacement|attribution-snapshot)$/;
/** These hold the system prompt and whole requests, and are most of a transcript's bytes. */
const REQUEST_RECORD = Buffer.from('{"type":"api-request');

const REMINDER = /<system-reminder>.*?<\/system-reminder>/gs;

const count = z.number().catch(0);
const ClaudeUsage = z
  .object({
    input_tokens: count,
    output_tokens: count,
    cache_read_input_tokens: count,
    cache_creation_input_tokens: count,
  })
  .transform(
    (usage): Tokens => ({
      inputTokens: usage.input_tokens,
      outputTokens: usage.output_tokens,
      cacheReadTokens: usage.cache_read_input_tokens,
      cacheWriteTokens: usage.cache_creation_input_tokens,
    }),
  );

const Block = z.object({
  type: z.string(),
  text: z.string().optional(),
  id: z.string().optional(),
  name: z.string().optional(),
  input: z.unknown().optional(),
  tool_use_id: z.string().optional(),
  content: z.unknown().optional(),
  is_error: z.boolean().nullish(),
});

/** A `user` or `assistant` record, in a transcript or in headless output. */
export const MessageRecord = z.object({
  type: z.enum(['user', 'assistant']),
  uuid: z.string().optional(),
  requestId: z.string().optional(),
  isMeta: z.boolean().optional(),
  isCompactSummary: z.boolean().optional(),
  origin: z.object({ kind: z.string() }).nullish(),
  message: z.object({
    id: z.string().optional(),
    model: z.string().optional(),
    content: z.union([z.string(), z.array(Block)]),
    usage: ClaudeUsage.nullish(),
  }),
});
export type MessageRecord = z.infer<typeof MessageRecord>;

const CostState = z.object({
  startTime: z.number().optional(),
  modelUsage: z.record(z.string(), z.object({ costUSD: z.number() })),
});
const QueuedPrompt = z.object({
  type: z.literal('queued_command'),
  commandMode: z.literal('prompt'),
  prompt: z.unknown(),
});

/** Claude Code's own error messages are filed under this name. */
export function modelOf({ message: { model } }: MessageRecord): string | undefined {
  return model === '<synthetic>' ? undefined : model;
}

function userEntry({ isMeta, isCompactSummary, origin }: MessageRecord, said: string, at: number): Entry[] {
  const text = said.replace(REMINDER, '').trim();
  if (!text || isMeta || isCompactSummary || /^<(local-command-|task-notification>)/.test(text)) return [];
  if (origin?.kind === 'task-notification') return [];
  const tag = (name: string): string => new RegExp(`<${name}>(.*?)</${name}>`, 's').exec(text)?.[1] ?? '';
  if (text.startsWith('<command-'))
    return [{ kind: 'note', at, text: `${tag('command-name')} ${tag('command-args')}`.trim() }];
  return [{ kind: text.startsWith('[Request interrupted') ? 'note' : 'user', at, text }];
}

export function entriesOf(record: MessageRecord, at: number): Entry[] {
  const { content } = record.message;
  const text = textOfBlocks(content);
  const tools = (typeof content === 'string' ? [] : content).flatMap((block): Entry[] => {
    if (block.type === 'tool_use')
      return [{ kind: 'tool', at, title: block.name, ref: block.id, text: describeArguments(block.input) }];
    if (block.type !== 'tool_result') return [];
    const output = textOfBlocks(block.content).replace(REMINDER, '');
    return [{ kind: 'result', at, ref: block.tool_use_id, text: output, failed: block.is_error || undefined }];
  });
  if (record.type === 'user') return [...tools, ...userEntry(record, text, at)];
  const kind = record.message.model === '<synthetic>' ? 'note' : 'agent';
  return text.trim() ? [{ kind, at, text }, ...tools] : tools;
}

export const claudeLines: LineFormat<{ at: number; lastKey: string }> = {
  initial: { at: 0, lastKey: '' },

  skips: (line) => REQUEST_RECORD.equals(line.subarray(0, REQUEST_RECORD.length)),

  read(raw, state, into) {
    const at = Date.parse(String(raw.timestamp)) || state.at;
    state.at = at;
    if (raw.type === 'system') {
      if (raw.subtype === 'compact_boundary') into.entries.push({ kind: 'note', at, text: 'Conversation compacted' });
    } else if (raw.type === 'attachment') {
      // What the user typed during a turn is kept nowhere else.
      const queued = QueuedPrompt.safeParse(raw.attachment).data;
      if (queued) into.entries.push({ kind: 'user', at, text: textOfBlocks(queued.prompt) });
    } else if (raw.type === 'cost-state') {
      const { startTime, modelUsage = {} } = CostState.safeParse(raw).data ?? {};
      for (const [model, { costUSD }] of Object.entries(modelUsage)) {
        into.totals.push({
          series: `${startTime} ${model}`,
          afterKey: state.lastKey,
          at,
          model: model.replace(/\[.*\]$/, ''),
          costUsd: costUSD,
        });
      }
    } else {
      if (BOOKKEEPING.test(String(raw.type))) return true;
      const record = MessageRecord.safeParse(raw).data;
      if (!record) return false;
      into.entries.push(...entriesOf(record, at));
      const [model, { id = record.uuid, usage }] = [modelOf(record), record.message];
      if (model && usage) {
        state.lastKey = `${id} ${record.requestId ?? ''}`;
        into.usage.push({ key: state.lastKey, at, model, ...usage });
      }
    }
    return true;
  },
};
