import { Id } from '@shared/ids';
import type { Activity, Status } from '@shared/session';
import { z } from 'zod';
import { parseJson } from '../../system/files/files';
import type { Failure } from '../headless';
import { outcomeOfStatus } from '../headless';
import { lenient, quotaOf } from '../reported-values';
import { activityIn } from './activity';

/** Codex leaves this much out of both sides of its percentage, as the part that a user cannot free. */
const BASELINE_TOKENS = 12_000;

const Window = lenient(
  z.object({ used_percent: z.number(), window_minutes: z.number(), resets_at: lenient(z.number()) }),
);

const TokenCount = z.object({
  type: z.literal('token_count'),
  info: lenient(
    z.object({ last_token_usage: z.object({ total_tokens: z.number() }), model_context_window: lenient(z.number()) }),
  ),
  rate_limits: lenient(z.object({ limit_id: lenient(z.string()), primary: Window, secondary: Window })),
});

const TurnEvent = z.object({
  type: z.enum(['task_started', 'task_complete', 'turn_aborted']),
  error: lenient(z.object({ message: z.string(), codex_error_info: z.unknown().optional() })),
  turn_id: lenient(z.string()),
  collaboration_mode_kind: lenient(z.string()),
});

const Plan = z.object({ type: z.literal('Plan'), id: z.string(), text: z.string() });
const PlanEvent = z.object({ type: z.literal('item_completed'), item: Plan });
const Call = z.object({ call_id: z.string(), arguments: z.string() });
const Result = z.object({ payload: z.object({ call_id: z.string(), output: z.string() }) });

const Line = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('session_meta'),
    payload: z.object({ forked_from_id: lenient(Id), source: z.unknown().optional() }),
  }),
  z.object({
    type: z.literal('turn_context'),
    payload: z.object({ model: z.string(), effort: lenient(z.string()), cwd: lenient(z.string()) }),
  }),
  z.object({
    type: z.literal('event_msg'),
    timestamp: lenient(z.string()),
    payload: z.union([TokenCount, TurnEvent, PlanEvent]),
  }),
  z.object({ type: z.literal('response_item'), payload: Call }),
]);

/** Most lines are conversation, and can be huge; their start tells us not to parse them. */
const WANTED =
  /"(session_meta|turn_context|token_count|task_started|task_complete|turn_aborted|Plan|request_user_input\w*)"/;

/** What a rollout's lines add up to. */
export class RolloutSummary {
  status: Status = {};
  activity: Activity = {};
  dir: string | undefined;
  forkedFrom: string | undefined;
  /** A user's thread has a word such as "cli" for its source; a subagent's describes its parent. */
  isSubagent = false;
  error: { message: string; kind: Failure['outcome'] } | undefined;
  /** After Esc, Codex holds its queue until another turn has finished. */
  isQueuePaused = false;
  /** The last turn has begun and not run to its end. The terminal hears of an Esc before the rollout is read. */
  isTurnUnfinished = false;
  /** The latest, while Codex stays in Plan mode. */
  plan: z.infer<typeof Plan> | undefined;
  /** The latest call of its question tool in this turn. */
  question: z.infer<typeof Call> | undefined;
  /** The result of the latest question that has one. */
  answered: z.infer<typeof Result>['payload'] | undefined;
  turnId: string | undefined;

  read(text: string): void {
    Object.assign(this.activity, activityIn(text));
    if (this.question && text.slice(0, 400).includes(this.question.call_id))
      this.answered = parseJson(text, Result)?.payload ?? this.answered;
    const line = WANTED.test(text.slice(0, 400)) ? parseJson(text, Line) : undefined;
    if (!line) return;
    if (line.type === 'session_meta')
      Object.assign(this, {
        forkedFrom: line.payload.forked_from_id,
        isSubagent: typeof line.payload.source === 'object',
      });
    else if (line.type === 'turn_context') {
      const { model, effort, cwd } = line.payload;
      Object.assign(this, { status: { ...this.status, model, effort }, dir: cwd });
    } else if (line.type === 'response_item') this.question = line.payload;
    else if (line.payload.type === 'item_completed') this.plan = line.payload.item;
    else if (line.payload.type === 'token_count') this.readTokens(line.payload, line.timestamp);
    else this.readTurn(line.payload);
  }

  private readTurn({ type, error, turn_id, collaboration_mode_kind: mode }: z.infer<typeof TurnEvent>): void {
    this.error = error && { message: error.message, kind: kindOfError(error.codex_error_info) };
    this.isTurnUnfinished = type !== 'task_complete';
    if (type !== 'task_started') this.isQueuePaused = type === 'turn_aborted';
    else {
      this.question = undefined;
      this.turnId = turn_id;
      if (mode !== 'plan') this.plan = undefined;
    }
  }

  private readTokens({ info, rate_limits: limits }: z.infer<typeof TokenCount>, updatedAt: string | undefined): void {
    // Other ids are the allowances of single models.
    const windows = (limits?.limit_id ?? 'codex') === 'codex' ? [limits?.primary, limits?.secondary] : [];
    const quotas = windows.flatMap((each) =>
      each ? quotaOf(each.window_minutes, each.used_percent, each.resets_at) : [],
    );
    this.status = {
      ...this.status,
      context: info ? contextOf(info.last_token_usage.total_tokens, info.model_context_window) : this.status.context,
      quotas: quotas.length ? quotas : this.status.quotas,
      updatedAt,
    };
  }
}

function contextOf(usedTokens: number, windowTokens: number | undefined): Status['context'] {
  if (!windowTokens || windowTokens <= BASELINE_TOKENS) return { usedTokens, windowTokens };
  const left = (windowTokens - Math.max(usedTokens, BASELINE_TOKENS)) / (windowTokens - BASELINE_TOKENS);
  return { usedTokens, windowTokens, usedPercent: 100 - Math.max(0, Math.round(100 * left)) };
}

const HttpFailure = z.record(z.string(), z.object({ http_status_code: z.number() }));

/** `codex_error_info` is a word, or an object of one key that holds an HTTP status. */
function kindOfError(info: unknown): Failure['outcome'] {
  if (info === 'usage_limit_exceeded' || info === 'rate_limit_exceeded') return 'limit';
  return info === 'unauthorized'
    ? 'auth'
    : outcomeOfStatus(Object.values(HttpFailure.safeParse(info).data ?? {})[0]?.http_status_code);
}
