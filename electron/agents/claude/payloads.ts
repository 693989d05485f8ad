import { Id } from '@shared/ids';
import type { Status } from '@shared/session';
import { z } from 'zod';
import { Count, lenient, quotaOf } from '../reported-values';

export const SessionStart = z.object({
  session_id: Id,
  source: lenient(z.string()),
  transcript_path: lenient(z.string()),
  previous_session_id: lenient(Id),
});
export type SessionStart = z.infer<typeof SessionStart>;

export const LiveSession = z.object({
  sessionId: Id,
  cwd: lenient(z.string()),
  startedAt: lenient(z.number()),
  status: lenient(z.string()),
  statusUpdatedAt: lenient(z.number()),
  waitingFor: lenient(z.string()),
});
export type LiveSession = z.infer<typeof LiveSession>;

const RateLimit = lenient(z.object({ used_percentage: z.number(), resets_at: lenient(z.number()) }));

export const StatusLine = z.object({
  session_id: Id,
  model: lenient(z.object({ display_name: z.string() })),
  effort: lenient(z.object({ level: z.string() })),
  cost: lenient(z.object({ total_cost_usd: z.number() })),
  context_window: lenient(
    z.object({
      context_window_size: lenient(z.number()),
      used_percentage: z.number(),
      current_usage: z.object({
        input_tokens: z.number(),
        cache_creation_input_tokens: Count,
        cache_read_input_tokens: Count,
      }),
    }),
  ),
  rate_limits: lenient(z.object({ five_hour: RateLimit, seven_day: RateLimit })),
});
export type StatusLine = z.infer<typeof StatusLine>;

export function statusOf(line: StatusLine, updatedAt?: string): Status {
  const window = line.context_window;
  const windows = [
    [300, line.rate_limits?.five_hour],
    [10_080, line.rate_limits?.seven_day],
  ] as const;
  const quotas = windows.flatMap(([windowMinutes, limit]) =>
    limit ? quotaOf(windowMinutes, limit.used_percentage, limit.resets_at) : [],
  );
  return {
    model: line.model?.display_name,
    effort: line.effort?.level,
    context: window && {
      usedTokens: Object.values(window.current_usage).reduce((sum, tokens) => sum + tokens),
      windowTokens: window.context_window_size,
      // Not used ÷ window: Claude Code measures against the point where it compacts.
      usedPercent: window.used_percentage,
    },
    quotas: quotas.length ? quotas : undefined,
    costUsd: line.cost?.total_cost_usd || undefined,
    updatedAt,
  };
}
