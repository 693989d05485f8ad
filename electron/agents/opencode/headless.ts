import type { Entry } from '@shared/history';
import { Id } from '@shared/ids';
import type { Denial } from '@shared/run';
import { z } from 'zod';
import { findOption, optionWords } from '../arguments';
import {
  type Ending,
  type Failure,
  HeadlessRun,
  type Metrics,
  outcomeOfStatus,
  type PartCommand,
  type PartContext,
  raisedTimeout,
  withResponse,
} from '../headless';
import { Count, lenient } from '../reported-values';
import { FIRST_LAUNCH_ONLY, parseOpencodeArguments } from './arguments';
import { headlessConfig } from './configuration';
import { entryOfPart, OpencodeTokens, Part } from './transcript';

/** Left to itself it tries again within about half a minute. A longer silence is a wait that the service asked for. */
const RETRY_PATIENCE_MS = 45_000;

const StepFinish = z.object({ reason: z.string(), tokens: OpencodeTokens, cost: Count });
const ErrorEvent = z.object({
  name: z.string(),
  data: lenient(
    z.object({
      message: lenient(z.string()),
      statusCode: lenient(z.number()),
      responseHeaders: lenient(z.record(z.string(), z.string())),
    }),
  ),
});
const REFUSED = /^The user (rejected permission|has specified a rule)/;

function failureOf({ name, data }: z.infer<typeof ErrorEvent>): Failure {
  const outcome = name === 'ProviderAuthError' ? 'auth' : outcomeOfStatus(data?.statusCode);
  const after = data?.responseHeaders?.['retry-after'] ?? '';
  const reset = /^[\d.]+$/.test(after) ? Date.now() + Number(after) * 1000 : Date.parse(after);
  return {
    outcome,
    message: data?.message ?? name,
    resetsAt: (outcome === 'limit' && new Date(reset).toJSON()) || undefined,
  };
}

export class OpencodeRun extends HeadlessRun {
  denied: Denial[] = [];
  metrics: Metrics = {};
  private ending: Ending;
  private title = '';

  command({ resumes, title, timeLimitMs }: PartContext): PartCommand {
    const { options, env, runId } = this.context;
    const parsed = parseOpencodeArguments(options.args);
    // OpenCode names its session only once the model replies. Until then, the run's id in the title tells which it is.
    this.title ||= findOption(parsed, '--title') ? '' : `${title} (run ${runId})`;
    this.ending = undefined;
    return {
      args: [
        'run',
        '--format',
        'json',
        '--print-logs',
        '--log-level',
        'ERROR',
        ...(options.permissions === 'full' ? ['--auto'] : []),
        ...(options.model ? ['--model', options.model] : []),
        // A resumed session keeps its model.
        ...(resumes ? ['--session', resumes, ...optionWords(parsed, [...FIRST_LAUNCH_ONLY, '--title'])] : options.args),
        ...(this.title && !resumes ? [`--title=${this.title}`] : []),
      ],
      env: {
        OPENCODE_EXPERIMENTAL_BASH_DEFAULT_TIMEOUT_MS: raisedTimeout(
          timeLimitMs,
          env.OPENCODE_EXPERIMENTAL_BASH_DEFAULT_TIMEOUT_MS,
          120_000,
        ),
        OPENCODE_CONFIG_CONTENT: headlessConfig(env, options.addDirs),
      },
    };
  }

  read(event: Record<string, unknown>): Entry[] {
    this.stalled = undefined;
    this.conversationId ??= Id.safeParse(event.sessionID).data;
    const error = ErrorEvent.safeParse(event.error).data;
    if (error) this.ending = failureOf(error);
    const step = event.type === 'step_finish' && StepFinish.safeParse(event.part).data;
    if (step) {
      this.metrics = withResponse(this.metrics, { ...step.tokens, costUsd: step.cost || undefined });
      // OpenCode exits 0 however its last step ended.
      this.ending =
        step.reason === 'stop'
          ? 'ok'
          : { outcome: 'error', message: `OpenCode stopped before it had finished (${step.reason}).` };
    }
    const part = Part.safeParse(event.part).data;
    const entry = part && entryOfPart(part, 'assistant', Date.now());
    if (part?.tool === 'task') this.hasUncountedSubagent = true;
    if (entry?.kind === 'agent') this.text = entry.text;
    if (entry?.failed && REFUSED.test(entry.output ?? ''))
      this.denied.push({ tool: entry.title ?? '', input: entry.text });
    return entry ? [entry] : [];
  }

  /** While it waits out a limit it prints no event, only this line of its log. */
  override readErrorLine(line: string): void {
    const message = /message="stream error".* small=false .*error\.error="(?:\w+: )?(.*)"/.exec(line)?.[1];
    // A subagent's errors are logged too, but its progress is not, so nothing would tell us that it had got past one.
    const session = / session\.id="?(\w+)/.exec(line)?.[1];
    if (!message || (session && this.conversationId && session !== this.conversationId)) return;
    const isLimit = /rate.?limit|usage.?limit|quota|too many requests/i.test(message);
    this.stalled = isLimit ? { outcome: 'limit', message, patienceMs: RETRY_PATIENCE_MS } : undefined;
  }

  async finish(): Promise<Ending> {
    try {
      const { openDatabase } = await import('./database');
      const database = openDatabase(this.context.env);
      this.conversationId ??= this.title ? database.sessionTitled(this.title) : undefined;
      this.metrics.model = database.modelOf(this.conversationId ?? '') ?? this.metrics.model;
    } catch {
      // The run still has the figures from its events.
    }
    return this.ending;
  }
}
