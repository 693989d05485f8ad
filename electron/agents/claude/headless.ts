import type { Entry } from '@shared/history';
import { Id } from '@shared/ids';
import type { Denial, Permissions } from '@shared/run';
import { NO_TOKENS, sumTokens, type Tokens, totalOf } from '@shared/usage';
import { z } from 'zod';
import { findOption, optionWords } from '../arguments';
import {
  type Ending,
  HeadlessRun,
  type Metrics,
  outcomeOfStatus,
  type PartCommand,
  type PartContext,
  raisedTimeout,
} from '../headless';
import { lenient } from '../reported-values';
import { describeArguments } from '../tool-text';
import { FIRST_LAUNCH_ONLY, parseClaudeArguments } from './arguments';
import { entriesOf, MessageRecord, modelOf } from './transcript';
import { ModelUsage } from './usage';

const MODES: Record<Permissions, string[]> = {
  default: [],
  edits: ['--permission-mode', 'acceptEdits'],
  full: ['--permission-mode', 'bypassPermissions'],
};

const Result = z.object({
  is_error: z.boolean(),
  result: lenient(z.string()),
  errors: lenient(z.array(z.string())),
  api_error: lenient(z.string()),
  api_error_status: lenient(z.number()),
  total_cost_usd: lenient(z.number()),
  modelUsage: lenient(ModelUsage),
  permission_denials: z
    .array(z.object({ tool_name: z.string(), tool_use_id: z.string(), tool_input: z.unknown() }))
    .catch([]),
});
const Rejection = z.object({ status: z.literal('rejected'), resetsAt: z.number() });

export class ClaudeRun extends HeadlessRun {
  private model: string | undefined;
  private readonly denials = new Map<unknown, Denial>();
  private readonly calls = new Map<unknown, string>();
  private readonly responses = new Map<unknown, Tokens>();
  /** The latest result's running totals, which take in subagents and earlier parts. */
  private totals: { tokens: Tokens; costUsd?: number } = { tokens: NO_TOKENS };
  private part: { result?: z.infer<typeof Result>; error?: unknown; resetsAt?: string } = {};

  get denied(): Denial[] {
    return [...this.denials.values()];
  }

  get metrics(): Metrics {
    const seen = sumTokens([...this.responses.values()]);
    const tokens = totalOf(seen) > totalOf(this.totals.tokens) ? seen : this.totals.tokens;
    return { model: this.model, tokens, costUsd: this.totals.costUsd, turns: this.responses.size };
  }

  command({ resumes, timeLimitMs }: PartContext): PartCommand {
    const { options, env } = this.context;
    const parsed = parseClaudeArguments(options.args);
    const model = options.model ?? (findOption(parsed, '--model') ? undefined : this.model);
    this.part = {};
    return {
      args: [
        '--print',
        '--output-format',
        'stream-json',
        '--verbose',
        ...MODES[options.permissions],
        ...(model ? ['--model', model] : []),
        ...options.addDirs.map((dir) => `--add-dir=${dir}`),
        ...(resumes ? ['--resume', resumes, ...optionWords(parsed, FIRST_LAUNCH_ONLY)] : options.args),
      ],
      env: {
        BASH_DEFAULT_TIMEOUT_MS: raisedTimeout(timeLimitMs, env.BASH_DEFAULT_TIMEOUT_MS, 120_000),
        BASH_MAX_TIMEOUT_MS: raisedTimeout(timeLimitMs, env.BASH_MAX_TIMEOUT_MS, 600_000),
      },
    };
  }

  read(event: Record<string, unknown>): Entry[] {
    this.stalled = undefined;
    if (event.type === 'system') return this.readSystem(event);
    if (event.type === 'result') this.readResult(event);
    const rejection = Rejection.safeParse(event.rate_limit_info).data;
    if (rejection) this.part.resetsAt = new Date(rejection.resetsAt * 1000).toJSON();

    const record = MessageRecord.safeParse(event).data;
    if (record?.type !== 'assistant') return [];
    const entries = entriesOf(record, Date.now());
    if (modelOf(record) && record.message.usage) this.responses.set(record.message.id, record.message.usage);
    for (const { kind, ref, text } of entries) if (kind === 'tool') this.calls.set(ref, text);
    if (event.parent_tool_use_id) return entries;
    this.part.error = event.error;
    this.text = entries.find(({ kind }) => kind === 'agent')?.text ?? this.text;
    return entries;
  }

  async finish(): Promise<Ending> {
    const { result, error, resetsAt } = this.part;
    // Claude Code's exit code and `subtype` can both say success after a failure.
    if (!result?.is_error) return result && 'ok';
    const message = result.result || result.errors?.join(' ') || 'Claude Code reported an error.';
    if (error === 'rate_limit' || result.api_error === 'usage_limit_reached')
      return { outcome: 'limit', message, resetsAt };
    const isAuth = error === 'authentication_failed' || result.api_error === 'no_credential';
    return { outcome: isAuth ? 'auth' : outcomeOfStatus(result.api_error_status), message };
  }

  private readSystem(event: Record<string, unknown>): Entry[] {
    if (event.subtype === 'init') {
      this.conversationId = Id.safeParse(event.session_id).data;
      this.model = z.string().safeParse(event.model).data;
    } else if (event.subtype === 'permission_denied') {
      this.denials.set(event.tool_use_id, {
        tool: String(event.tool_name),
        input: this.calls.get(event.tool_use_id) ?? '',
      });
    } else if (event.subtype === 'api_retry') {
      // With an API key it would try a refused key again for minutes.
      if (event.error === 'authentication_failed' && Number(event.attempt) > 2) {
        this.stalled = { outcome: 'auth', message: 'The service refuses Claude Code’s sign-in.', patienceMs: 0 };
      }
      return [{ kind: 'note', at: Date.now(), text: `Trying again (${event.error})` }];
    }
    return [];
  }

  private readResult(event: unknown): void {
    const result = Result.safeParse(event).data;
    if (!result) return;
    this.part.result = result;
    if (!result.is_error) this.text = result.result || this.text;
    for (const denial of result.permission_denials)
      this.denials.set(denial.tool_use_id, { tool: denial.tool_name, input: describeArguments(denial.tool_input) });
    const tokens = sumTokens(result.modelUsage ?? []);
    if (totalOf(tokens) >= totalOf(this.totals.tokens)) this.totals = { tokens, costUsd: result.total_cost_usd };
  }
}
