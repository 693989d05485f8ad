import { NO_TOKENS, subtractTokens, type Tokens, totalOf } from '@shared/usage';
import { z } from 'zod';
import type { UsageRecord } from '../history-store';
import { Count, lenient } from '../reported-values';

/** A fork or a subagent may begin with a copy of its parent's lines, written in one go. This long a pause ends that. */
const COPYING_PAUSE_MS = 5000;

export const CodexUsage = z
  .object({
    input_tokens: z.number(),
    cached_input_tokens: Count,
    cache_write_input_tokens: Count,
    output_tokens: Count,
  })
  .transform(
    (usage): Tokens => ({
      inputTokens: Math.max(0, usage.input_tokens - usage.cached_input_tokens - usage.cache_write_input_tokens),
      outputTokens: usage.output_tokens,
      cacheReadTokens: usage.cached_input_tokens,
      cacheWriteTokens: usage.cache_write_input_tokens,
    }),
  );
const TokenTotals = z.object({ total_token_usage: CodexUsage, last_token_usage: lenient(CodexUsage) });

/** What counting a rollout's tokens needs to remember from line to line. */
export interface Tally {
  at: number;
  model: string;
  /** The first thread of the line of forks and subagents that this one is in. */
  origin: string;
  /** Set for as long as the lines may be copies: the latest time so far. */
  copyingAt?: number;
  total: Tokens;
  /** The latest response was counted from its own record, so the next running total must not count it again. */
  isCounted: boolean;
}

export function newTally(origin: string): Tally {
  return { at: 0, model: 'unknown', origin, total: NO_TOKENS, isCounted: false };
}

export function noteTime(tally: Tally, timestamp: unknown): void {
  const { copyingAt } = tally;
  tally.at = Date.parse(String(timestamp)) || tally.at;
  if (copyingAt !== undefined)
    tally.copyingAt = tally.at > copyingAt + COPYING_PAUSE_MS ? undefined : Math.max(copyingAt, tally.at);
}

/** A copy has no id and may have a new time, so a response is known by the running total that it led to. */
function keyOf({ origin }: Tally, total: Tokens): string {
  return `${origin} ${totalOf(total)} ${total.outputTokens}`;
}

/** `file` tells apart threads of one origin that happen to reach the same total. */
export function usageOf(
  type: unknown,
  payload: Record<string, unknown>,
  tally: Tally,
  file: string,
): UsageRecord | undefined {
  const { at, model } = tally;
  if (type === 'token_usage_record') {
    const [tokens, total] = [payload.usage, payload.thread_token_usage].map((each) => CodexUsage.safeParse(each).data);
    tally.isCounted = Boolean(tokens);
    const request = `${payload.thread_id} ${payload.response_id ?? at}`;
    const key = total ? keyOf(tally, total) : request;
    return tokens && { key, request, at, model: String(payload.model ?? model), ...tokens };
  }
  const info = payload.type === 'token_count' ? TokenTotals.safeParse(payload.info).data : undefined;
  if (!info) return undefined;
  const { total_token_usage: total, last_token_usage: tokens = subtractTokens(total, tally.total) } = info;
  const isNew = !tally.isCounted && totalOf(total) !== totalOf(tally.total) && totalOf(tokens) > 0;
  Object.assign(tally, { total, isCounted: false });
  const mayRepeat = tally.copyingAt !== undefined;
  return isNew
    ? { key: keyOf(tally, total), request: mayRepeat ? '' : file, mayRepeat, at, model, ...tokens }
    : undefined;
}
