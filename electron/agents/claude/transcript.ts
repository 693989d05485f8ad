import type { Entry } from '@shared/history';
import { z } from 'zod';
import type { UsageRecord } from '../history-store';
import type { LineFormat } from '../jsonl-transcript';
import { lenient } from '../reported-values';
import { effectsOf } from '../tool-effects';
import { describeArguments, textOfBlocks } from '../tool-text';
import { findRewind } from './rewinds';
import { ResponseUsage, runningTotalOf } from './usage';
import { REMINDER, userEntries, wakeUpEntry } from './user-text';

const BOOKKEEPING =
  /^(ai-title|custom-title|agent-.*|last-prompt|.*mode|queue-operation|file-history-.*|tools-used|api-request.*|atis-latch|call-started|summary|tag|pr-link|worktree-state|content-replacement|attribution-snapshot)$/;
/** The start of the records that hold the system prompt and whole requests, which are most of a transcript's bytes. */
const REQUEST_RECORD = Buffer.from('{"type":"api-request');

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
  /** Only the earliest versions gave a cost for each response. */
  costUSD: lenient(z.number()),
  isSidechain: lenient(z.boolean()),
  isMeta: z.boolean().optional(),
  isCompactSummary: z.boolean().optional(),
  origin: z.object({ kind: z.string() }).nullish(),
  message: z.object({
    id: z.string().optional(),
    model: z.string().optional(),
    content: z.union([z.string(), z.array(Block)]),
    usage: ResponseUsage.nullish(),
  }),
});
export type MessageRecord = z.infer<typeof MessageRecord>;

const SubagentProgress = z.object({ message: MessageRecord });
const QueuedPrompt = z.object({
  type: z.literal('queued_command'),
  commandMode: z.literal('prompt'),
  prompt: z.unknown(),
});

/** Claude Code's own error messages are filed under this name. */
export function modelOf({ message: { model } }: MessageRecord): string | undefined {
  return model === '<synthetic>' ? undefined : model;
}

function isFromUser({ isMeta, isCompactSummary }: MessageRecord): boolean {
  return !isMeta && !isCompactSummary;
}

export function entriesOf(record: MessageRecord, at: number): Entry[] {
  const { content } = record.message;
  const text = textOfBlocks(content);
  const tools = (typeof content === 'string' ? [] : content).flatMap((block): Entry[] => {
    const { name: title, id: ref, input } = block;
    if (block.type === 'tool_use')
      return [{ kind: 'tool', at, title, ref, text: describeArguments(input), ...effectsOf(title, input) }];
    if (block.type !== 'tool_result') return [];
    const output = textOfBlocks(block.content).replace(REMINDER, '');
    const failed = block.is_error || undefined;
    // Only a failure has its code. A command that is no error may have exited 1, as grep does, or may still be running.
    const exitCode = (failed && Number(/^Exit code (\d{1,10})\b/.exec(output)?.[1])) || undefined;
    return [{ kind: 'result', at, ref: block.tool_use_id, text: output, failed, exitCode }];
  });
  if (record.origin?.kind === 'task-notification') return [...tools, wakeUpEntry(text, at)];
  if (record.type === 'user') return isFromUser(record) ? [...tools, ...userEntries(text, at)] : tools;
  const kind = record.message.model === '<synthetic>' ? 'note' : 'agent';
  return text.trim() ? [{ kind, at, text }, ...tools] : tools;
}

function usageOf(record: MessageRecord, at: number, mayRepeat: boolean): UsageRecord[] {
  const [model, { id: key = String(record.uuid), usage }] = [modelOf(record), record.message];
  if (!model || !usage) return [];
  const { sideCalls, ...tokens } = usage;
  const response = { key, request: record.requestId, mayRepeat, at, model };
  return [
    { ...response, ...tokens, costUsd: record.costUSD },
    ...sideCalls.map((call, index) => ({
      ...response,
      ...call.tokens,
      key: `${key} ${index}`,
      model: call.model ?? model,
    })),
  ];
}

interface Reading {
  at: number;
  /** When the file was opened with `-p`, or else 0. Any other first record can be later than the first response. */
  firstAt?: number;
  /** The latest response. */
  last?: Pick<UsageRecord, 'key' | 'isInherited'>;
}

/**
 * A fork's copies have its own id and folder, but keep their times. Newer versions also name the session that made
 * each, and a fork that is made with `-p` opens with a record of its own time.
 */
function wasMadeElsewhere(
  { sessionId, session_id: madeIn }: Record<string, unknown>,
  { at, firstAt = 0 }: Reading,
): boolean {
  return madeIn === undefined ? at < firstAt : madeIn !== sessionId;
}

/** A subagent's file may repeat its parent's responses under new requests, as an older /btw does. */
export function claudeLines(isSubagent: boolean): LineFormat<Reading> {
  return {
    initial: { at: 0 },

    skips: (line) => REQUEST_RECORD.equals(line.subarray(0, REQUEST_RECORD.length)),

    findRewind,

    read(raw, state, into) {
      const at = Date.parse(String(raw.timestamp)) || state.at;
      state.at = at;
      if (at) state.firstAt ??= raw.type === 'queue-operation' ? at : 0;
      if (raw.type === 'system') {
        if (raw.subtype === 'compact_boundary') into.entries.push({ kind: 'note', at, text: 'Conversation compacted' });
      } else if (raw.type === 'attachment') {
        // What the user typed during a turn is kept nowhere else.
        const queued = QueuedPrompt.safeParse(raw.attachment).data;
        const said = queued ? userEntries(textOfBlocks(queued.prompt), at) : [];
        into.entries.push(...said.map((entry) => ({ ...entry, isMidTurn: true })));
      } else if (raw.type === 'cost-state') {
        const total = runningTotalOf(raw);
        const { key: afterKey = '', isInherited } = state.last ?? {};
        if (total) into.totals.push({ ...total, afterKey, isInherited, at });
      } else if (raw.type === 'progress') {
        // The subagent's own file has the same, unless Claude Code has cleaned that away.
        const record = SubagentProgress.safeParse(raw.data).data?.message;
        if (record) into.usage.push(...usageOf(record, at, true));
      } else if (!BOOKKEEPING.test(String(raw.type))) {
        const record = MessageRecord.safeParse(raw).data;
        if (!record) return false;
        into.entries.push(...entriesOf(record, at));
        const usage = usageOf(record, at, isSubagent || record.isSidechain === true);
        const isInherited = wasMadeElsewhere(raw, state);
        into.usage.push(...usage.map((each) => ({ ...each, isInherited })));
        if (usage[0]) state.last = { key: usage[0].key, isInherited };
      }
      return true;
    },
  };
}
