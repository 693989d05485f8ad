import { z } from 'zod';
import { UsageError } from './errors';
import { Folder, Id } from './ids';
import { DAY_MS } from './limits';
import { PageRef } from './page';
import { Tokens } from './usage';

export const Permissions = z.enum(['default', 'edits', 'full']);
export type Permissions = z.infer<typeof Permissions>;

const DEFAULT_TIME_LIMIT_MS = 30 * 60_000;
const DEFAULT_WRAP_UP_MS = 3 * 60_000;
/** Well inside what a timer can hold. */
const LONGEST_MS = 14 * DAY_MS;

/** What to run, apart from the prompt. */
export const RunOptions = z.object({
  agent: z.string(),
  account: z.string().optional(),
  dir: Folder,
  model: z
    .string()
    .regex(/^[^-\s]\S*$/, 'is not the name of a model')
    .optional(),
  permissions: Permissions.default('default'),
  addDirs: z.array(z.string()).default([]),
  args: z.array(z.string()).default([]),
  timeLimitMs: z.int().positive('must be more than 0').max(LONGEST_MS).default(DEFAULT_TIME_LIMIT_MS),
  /** 0 for no wrap-up. */
  wrapUpMs: z.int().min(0).max(LONGEST_MS).default(DEFAULT_WRAP_UP_MS),
  waitForQuota: z.boolean().default(false),
});
export type RunOptions = z.infer<typeof RunOptions>;

export const RunOutcome = z.enum(['ok', 'timeout', 'limit', 'auth', 'error', 'stopped']);
export type RunOutcome = z.infer<typeof RunOutcome>;

export const Denial = z.object({ tool: z.string(), input: z.string() });
export type Denial = z.infer<typeof Denial>;

/** A figure that the agent did not report is absent. */
export const RunMetrics = z.object({
  model: z.string().optional(),
  tokens: Tokens.extend({ totalTokens: z.number() }).optional(),
  costUsd: z.number().optional(),
  turns: z.int().optional(),
  durationMs: z.number(),
  /** Some spending is missing: that of the moment when the agent was cut short, or that of a subagent. */
  partial: z.boolean(),
});
export type RunMetrics = z.infer<typeof RunMetrics>;

/** What `recto run --json` prints. */
export const RunResult = z.object({
  id: Id,
  outcome: RunOutcome,
  text: z.string(),
  conversationId: Id.nullable(),
  denied: z.array(Denial),
  metrics: RunMetrics,
  /** Why it is not `ok`. */
  error: z.string().optional(),
  resetsAt: z.string().optional(),
  /** It ran out of time, and `text` is its finished wrap-up. */
  hasWrapUp: z.boolean().optional(),
  /** The run's process died before it could write a result. */
  crashed: z.boolean().optional(),
});
export type RunResult = z.infer<typeof RunResult>;

export const RunPhase = z.enum(['running', 'waiting', 'wrapping-up', 'finished']);
export type RunPhase = z.infer<typeof RunPhase>;

/** One row of `recto runs --json`. */
export const RunSummary = z.object({
  id: Id,
  title: z.string(),
  options: RunOptions,
  startedAt: z.string(),
  phase: RunPhase,
  /** When its time, or its wrap-up's, runs out. Absent while the clock stands still. */
  endsAt: z.string().optional(),
  /** Once it has finished. */
  result: RunResult.optional(),
  page: PageRef.optional(),
});
export type RunSummary = z.infer<typeof RunSummary>;

export const RunStep = z.object({ at: z.number(), text: z.string() });
export type RunStep = z.infer<typeof RunStep>;

export function describeOutcome({ outcome, crashed, hasWrapUp }: RunResult): string {
  const names = {
    ok: 'Done',
    timeout: hasWrapUp ? 'Out of time · wrap-up ready' : 'Out of time',
    limit: 'Usage limit',
    auth: 'Not signed in',
    error: 'Failed',
    stopped: 'Stopped',
  };
  return crashed ? 'Cut off by a crash' : names[outcome];
}

/** As in "15 s", "29 min 5 s" or "2 h". */
export function describeSpan(ms: number): string {
  const seconds = Math.round(ms / 1000);
  const counts = { h: Math.floor(seconds / 3600), min: Math.floor(seconds / 60) % 60, s: seconds % 60 };
  return (
    Object.entries(counts)
      .flatMap(([unit, count]) => (count ? `${count} ${unit}` : []))
      .join(' ') || '0 s'
  );
}

export function describeMetrics({ model, tokens, costUsd, turns, durationMs, partial }: RunMetrics): string {
  return [
    model,
    tokens && `${tokens.totalTokens.toLocaleString('en')} tokens`,
    costUsd !== undefined && `$${costUsd.toFixed(2)}`,
    turns !== undefined && `${turns} turn${turns === 1 ? '' : 's'}`,
    describeSpan(durationMs),
    partial && 'partial figures',
  ]
    .filter(Boolean)
    .join(' · ');
}

/** Reads "90s", "30m" or "1h30m"; a bare number is seconds. */
export function parseDuration(text: string): number {
  const [whole, hours = 0, minutes = 0, seconds = 0] =
    /^(?:([\d.]+) ?h ?)?(?:([\d.]+) ?m(?:in)? ?)?(?:([\d.]+) ?s?)?$/i.exec(text.trim()) ?? [];
  const ms = Math.ceil(((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000);
  if (!whole || !(ms <= LONGEST_MS) || /h ?[\d.]+$/i.test(whole))
    throw new UsageError(`"${text}" is not a time such as 90s, 30m or 1h30m, of at most 14 days.`);
  return ms;
}
