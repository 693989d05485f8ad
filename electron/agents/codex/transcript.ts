import type { Entry } from '@shared/history';
import { type Tokens, totalOf } from '@shared/usage';
import { z } from 'zod';
import { parseLine } from '../../system/files/lines';
import type { UsageRecord } from '../history-store';
import type { LineFormat } from '../jsonl-transcript';
import { describeArguments, textOfBlocks } from '../tool-text';
import type { RolloutFile } from './rollout-files';

const BOOKKEEPING = /^(world_state|.*_context|.*_metadata|.*_state|inter_agent_communication)$/;

const count = z.number().catch(0);
export const CodexUsage = z
  .object({
    input_tokens: z.number(),
    cached_input_tokens: count,
    cache_write_input_tokens: count,
    output_tokens: count,
  })
  .transform(
    (usage): Tokens => ({
      inputTokens: Math.max(0, usage.input_tokens - usage.cached_input_tokens - usage.cache_write_input_tokens),
      outputTokens: usage.output_tokens,
      cacheReadTokens: usage.cached_input_tokens,
      cacheWriteTokens: usage.cache_write_input_tokens,
    }),
  );
const TokenTotals = z.object({ total_token_usage: CodexUsage, last_token_usage: CodexUsage });

type Fields = Record<string, unknown>;

function fieldsOf(value: unknown): Fields {
  return typeof value === 'object' && value !== null ? (value as Fields) : {};
}

function itemEntry({ type, id: _id, ...item }: Fields, at: number): Entry | undefined {
  const failed = item.status === 'failed' || item.status === 'declined' || undefined;
  switch (type) {
    case 'UserMessage':
    case 'AgentMessage':
      return { kind: type === 'UserMessage' ? 'user' : 'agent', at, text: textOfBlocks(item.content) };
    case 'Plan':
      return { kind: 'agent', at, text: textOfBlocks(item.text) };
    case 'CommandExecution': {
      const words = [item.command].flat().map(String);
      const text = /^-l?c$/.test(words[1] ?? '') ? words.slice(2).join(' ') : words.join(' ');
      return { kind: 'tool', at, title: 'Shell', text, output: textOfBlocks(item.aggregated_output), failed };
    }
    case 'McpToolCall': {
      const output = textOfBlocks(fieldsOf(item.result).content ?? fieldsOf(item.error).message);
      return {
        kind: 'tool',
        at,
        title: `${item.server}: ${item.tool}`,
        text: describeArguments(item.arguments),
        output,
        failed,
      };
    }
    case 'ContextCompaction':
    case 'HookPrompt':
    case 'Reasoning':
    case 'SubAgentActivity':
      return undefined;
    default:
      return { kind: 'tool', at, title: String(type), text: describeArguments(item), failed };
  }
}

/** Codex before paginated history wrote messages as events, and tool calls only as it sent them to the model. */
function olderEntry(payload: Fields, at: number): Entry | undefined {
  const ref = String(payload.call_id);
  switch (payload.type) {
    case 'user_message':
    case 'agent_message':
      if (typeof payload.message !== 'string') return undefined;
      return { kind: payload.type === 'user_message' ? 'user' : 'agent', at, text: payload.message };
    case 'function_call':
    case 'custom_tool_call': {
      const input = payload.input ?? parseLine(String(payload.arguments));
      return { kind: 'tool', at, ref, title: String(payload.name), text: describeArguments(input) };
    }
    case 'function_call_output':
    case 'custom_tool_call_output':
      return { kind: 'result', at, ref, text: textOfBlocks(payload.output) };
    default:
      return undefined;
  }
}

export function entryOf(record: Fields, at: number, isPaginated: boolean): Entry | undefined {
  const payload = fieldsOf(record.payload);
  if (record.type === 'compacted') return { kind: 'note', at, text: 'Conversation compacted' };
  if (payload.type === 'item_completed') return itemEntry(fieldsOf(payload.item), at);
  if (payload.type === 'turn_aborted') return { kind: 'note', at, text: 'Interrupted' };
  if (payload.type === 'task_complete' && payload.error)
    return { kind: 'note', at, text: textOfBlocks(fieldsOf(payload.error).message) };
  return isPaginated ? undefined : olderEntry(payload, at);
}

interface State {
  at: number;
  model: string;
  isPaginated: boolean;
  /** The thread that an older fork copied its lines from. */
  lineage: string;
  runningTotal: number;
  /** The latest response was counted from its own record, so the next running total must not count it again. */
  isCounted: boolean;
}

function usageOf(type: unknown, payload: Fields, state: State): UsageRecord | undefined {
  const { at } = state;
  if (type === 'token_usage_record') {
    const tokens = CodexUsage.safeParse(payload.usage).data;
    state.isCounted = Boolean(tokens);
    return (
      tokens && {
        key: `${payload.thread_id} ${payload.response_id ?? at}`,
        at,
        model: String(payload.model ?? state.model),
        ...tokens,
      }
    );
  }
  const info = payload.type === 'token_count' ? TokenTotals.safeParse(payload.info).data : undefined;
  if (!info) return undefined;
  const total = totalOf(info.total_token_usage);
  const isNew = !state.isCounted && total !== state.runningTotal;
  Object.assign(state, { runningTotal: total, isCounted: false });
  return isNew ? { key: `${state.lineage} ${total}`, at, model: state.model, ...info.last_token_usage } : undefined;
}

/** Shows each file up to its `endOrdinal`, but counts the tokens of all the thread's own lines: a rewind refunds none. */
export function codexLines(
  threadId: string,
  stretches: { file: Pick<RolloutFile, 'threadId' | 'rewindId'>; endOrdinal: number }[],
): LineFormat<State> {
  return {
    initial: { at: 0, model: 'unknown', isPaginated: false, lineage: threadId, runningTotal: 0, isCounted: false },

    // These repeat the items, as they were sent to the model.
    skips: (line, { isPaginated }) =>
      isPaginated && line.toString('latin1', 0, 90).includes(',"type":"response_item",'),

    read(record, state, into, fileIndex) {
      const { file, endOrdinal = 0 } = stretches[fileIndex] ?? {};
      const isOwn = file?.threadId === threadId;
      const isShown = Number(record.ordinal ?? 0) < endOrdinal;
      if (!isOwn && !isShown) return true;
      const payload = fieldsOf(record.payload);
      state.at = Date.parse(String(record.timestamp)) || state.at;
      if (record.type === 'session_meta') {
        state.isPaginated = payload.history_mode === 'paginated';
        state.lineage = state.isPaginated
          ? `${file?.threadId}${file?.rewindId}`
          : String(payload.forked_from_id ?? payload.id);
      } else if (record.type === 'turn_context') state.model = String(payload.model ?? state.model);
      else if (!/^(event_msg|response_item|compacted|token_usage_record)$/.test(String(record.type)))
        return BOOKKEEPING.test(String(record.type));

      const entry = isShown && entryOf(record, state.at, state.isPaginated);
      if (entry) into.entries.push(entry);
      const usage = usageOf(record.type, payload, state);
      if (usage && isOwn) into.usage.push(usage);
      return true;
    },
  };
}
