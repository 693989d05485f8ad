import type { Entry } from '@shared/history';
import { z } from 'zod';
import { parseLine } from '../../system/files/lines';
import type { LineFormat } from '../jsonl-transcript';
import { commandLineOf, effectsOf } from '../tool-effects';
import { describeArguments, textOfBlocks } from '../tool-text';
import { newTally, noteTime, type Tally, usageOf } from './usage';
import { typedText } from './user-text';

const BOOKKEEPING = /^(world_state|.*_context|.*_metadata|.*_state|inter_agent_communication)$/;
/** In the heading that Codex puts above a command's output. */
const EXIT_LINE = /^(?:Exit code:|Process exited with code) (-?\d{1,10})$/m;

type Fields = Record<string, unknown>;

function fieldsOf(value: unknown): Fields {
  return typeof value === 'object' && value !== null ? (value as Fields) : {};
}

function userEntry(stored: string, at: number): Entry | undefined {
  const text = typedText(stored);
  return text ? { kind: 'user', at, text } : undefined;
}

function itemEntry({ type, id: _id, ...item }: Fields, at: number): Entry | undefined {
  const failed = item.status === 'failed' || item.status === 'declined' || undefined;
  switch (type) {
    case 'UserMessage':
      return userEntry(textOfBlocks(item.content), at);
    case 'AgentMessage':
      return { kind: 'agent', at, text: textOfBlocks(item.content) };
    case 'Plan':
      return { kind: 'agent', at, text: textOfBlocks(item.text) };
    case 'CommandExecution': {
      const text = commandLineOf(item.command);
      const [output, exitCode] = [textOfBlocks(item.aggregated_output), z.int().safeParse(item.exit_code).data];
      return { kind: 'tool', at, title: 'Shell', text, output, failed, command: text, exitCode };
    }
    case 'FileChange': {
      const edits = Object.keys(fieldsOf(item.changes));
      return { kind: 'tool', at, title: type, text: describeArguments(item), failed, edits };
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

/** A call or its output, as it was sent to the model. */
export function toolEntry(payload: Fields, at: number): Entry | undefined {
  const ref = String(payload.call_id);
  switch (payload.type) {
    case 'local_shell_call': {
      const command = commandLineOf(fieldsOf(payload.action).command);
      return { kind: 'tool', at, ref, title: 'Shell', text: command, command };
    }
    case 'function_call':
    case 'custom_tool_call': {
      const input = payload.input ?? parseLine(String(payload.arguments));
      const title = String(payload.name);
      return { kind: 'tool', at, ref, title, text: describeArguments(input), ...effectsOf(title, input) };
    }
    case 'function_call_output':
    case 'local_shell_call_output':
    case 'custom_tool_call_output': {
      const text = textOfBlocks(payload.output);
      const code = EXIT_LINE.exec(text.slice(0, 300).split(/^Output:/m)[0] ?? '')?.[1];
      return { kind: 'result', at, ref, text, exitCode: code ? Number(code) : undefined };
    }
    default:
      return undefined;
  }
}

/** Codex before paginated history wrote messages as events, and tool calls only as it sent them to the model. */
function olderEntry(payload: Fields, at: number): Entry | undefined {
  const { type, message } = payload;
  if (typeof message !== 'string') return toolEntry(payload, at);
  if (type === 'user_message') return userEntry(message, at);
  return type === 'agent_message' ? { kind: 'agent', at, text: message } : undefined;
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

/** Shows each file up to its `endOrdinal`, but counts the tokens of all the thread's own lines: a rewind refunds none. */
export function codexLines(
  threadId: string,
  stretches: { file: { threadId: string; rewindId: string }; endOrdinal: number }[],
  originOf: (threadId: string) => string = (id) => id,
): LineFormat<Tally & { isPaginated: boolean; promptedTurn?: string }> {
  return {
    initial: { ...newTally(threadId), isPaginated: false },

    // Response items only repeat the other items, as they were sent to the model.
    skips: (line, { isPaginated }) =>
      isPaginated && line.toString('latin1', 0, 90).includes(',"type":"response_item",'),

    read(record, state, into, fileIndex) {
      const { file, endOrdinal = 0 } = stretches[fileIndex] ?? {};
      const isOwn = file?.threadId === threadId;
      const isShown = Number(record.ordinal ?? 0) < endOrdinal;
      if (!isOwn && !isShown) return true;
      const payload = fieldsOf(record.payload);
      noteTime(state, record.timestamp);
      if (record.type === 'session_meta') {
        state.isPaginated = payload.history_mode === 'paginated';
        state.origin = originOf(String(payload.forked_from_id ?? payload.id ?? file?.threadId));
        if (state.origin !== file?.threadId) state.copyingAt ??= state.at;
      } else if (record.type === 'turn_context') state.model = String(payload.model ?? state.model);
      else if (!/^(event_msg|response_item|compacted|token_usage_record)$/.test(String(record.type)))
        return BOOKKEEPING.test(String(record.type));

      const entry = isShown && entryOf(record, state.at, state.isPaginated);
      if (entry && entry.kind === 'user' && typeof payload.turn_id === 'string') {
        if (payload.turn_id === state.promptedTurn) entry.isMidTurn = true;
        state.promptedTurn = payload.turn_id;
      }
      if (entry) into.entries.push(entry);
      const usage = usageOf(record.type, payload, state, file?.rewindId || threadId);
      if (usage && isOwn) into.usage.push(usage);
      return true;
    },
  };
}
