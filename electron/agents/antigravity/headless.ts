import { dirname } from 'node:path';
import type { Entry } from '@shared/history';
import type { Denial } from '@shared/run';
import { z } from 'zod';
import { type Ending, HeadlessRun, type Metrics, type PartCommand, type PartContext } from '../headless';
import { Count, lenient } from '../reported-values';
import { describeArguments } from '../tool-text';

/** Antigravity's own time-out is set this much later than ours, because only ours also ends what it started. */
const TIMEOUT_MARGIN_SECONDS = 30;

const StepUpdate = z.object({
  step_index: z.number(),
  step_type: z.string(),
  state: lenient(z.string()),
  text_delta: lenient(z.string()),
  tool_name: lenient(z.string()),
  tool_info: lenient(z.object({ parameters: z.unknown().optional() })),
});
const Result = z.object({
  status: z.string(),
  response: lenient(z.string()),
  error: lenient(z.union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)])),
  num_turns: lenient(z.int()),
  usage: lenient(z.object({ input_tokens: Count, output_tokens: Count, cache_read_tokens: Count })),
  denied_actions: z.array(z.object({ action: z.string(), display_name: lenient(z.string()) })).catch([]),
});

/** No field that names its conversation is known, so it is never resumed. */
export class AntigravityRun extends HeadlessRun {
  denied: Denial[] = [];
  metrics: Metrics = { model: this.context.options.model };
  private ending: Ending;
  private readonly steps = new Map<number, string>();

  command({ promptFile, timeLimitMs }: PartContext): PartCommand {
    const { model, permissions, addDirs, args } = this.context.options;
    this.ending = undefined;
    this.steps.clear();
    return {
      namesPromptFile: true,
      args: [
        '--print',
        `Read your task from the file ${promptFile} and carry it out.`,
        '--output-format',
        'stream-json',
        '--print-timeout',
        `${Math.ceil(timeLimitMs / 1000) + TIMEOUT_MARGIN_SECONDS}s`,
        ...(model ? ['--model', model] : []),
        ...(permissions === 'full' ? ['--dangerously-skip-permissions'] : []),
        ...[dirname(promptFile), ...addDirs].flatMap((dir) => ['--add-dir', dir]),
        ...args,
      ],
    };
  }

  read(event: Record<string, unknown>): Entry[] {
    const result = Result.safeParse(event.result).data;
    if (result) this.readResult(result);
    const step = StepUpdate.safeParse(event.step_update).data;
    if (!step) return [];
    const [at, earlier] = [Date.now(), this.steps.get(step.step_index)];
    const text = (earlier ?? '') + (step.text_delta ?? '');
    this.steps.set(step.step_index, text);
    if (step.step_type === 'tool')
      return earlier === undefined
        ? [{ kind: 'tool', at, title: step.tool_name, text: describeArguments(step.tool_info?.parameters) }]
        : [];
    this.text = text || this.text;
    return step.state === 'DONE' && text ? [{ kind: 'agent', at, text }] : [];
  }

  async finish(): Promise<Ending> {
    return this.ending;
  }

  private readResult({
    status,
    response,
    error = `Antigravity ended with ${status}.`,
    num_turns: turns,
    usage,
    denied_actions: denied,
  }: z.infer<typeof Result>): void {
    this.text = response || this.text;
    this.denied.push(...denied.map(({ action, display_name: name }) => ({ tool: action, input: name ?? '' })));
    const tokens = usage && {
      inputTokens: usage.input_tokens,
      outputTokens: usage.output_tokens,
      cacheReadTokens: usage.cache_read_tokens,
      cacheWriteTokens: 0,
    };
    this.metrics = { ...this.metrics, turns, tokens };
    // Antigravity's errors have no known codes, so the kind is told from the message.
    const isLimit = /\b429\b|quota|rate.?limit|resource.exhausted/i.test(error);
    const isAuth = /\b401\b|authenticat|unauthorized|sign.?in|log.?in/i.test(error);
    this.ending = /^(success|ok)$/i.test(status)
      ? 'ok'
      : { outcome: isLimit ? 'limit' : isAuth ? 'auth' : 'error', message: error };
  }
}
