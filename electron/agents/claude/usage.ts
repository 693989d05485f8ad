import type { Tokens } from '@shared/usage';
import { z } from 'zod';
import type { ModelShare, RunningTotal } from '../history-store';
import { Count, lenient } from '../reported-values';

const Counts = z.object({
  input_tokens: Count,
  output_tokens: Count,
  cache_read_input_tokens: Count,
  cache_creation_input_tokens: Count,
});
const Iteration = Counts.extend({ type: z.string(), model: lenient(z.string()) });
type Iteration = z.infer<typeof Iteration>;

function tokensOf(counts: z.infer<typeof Counts>): Tokens {
  return {
    inputTokens: counts.input_tokens,
    outputTokens: counts.output_tokens,
    cacheReadTokens: counts.cache_read_input_tokens,
    cacheWriteTokens: counts.cache_creation_input_tokens,
  };
}

/** A response's own figures leave out an advisor, a compaction, and a model that declined before another took over. */
function sideCallsOf(iterations: Iteration[]): { model?: string; tokens: Tokens }[] {
  const hasFallback = iterations.some(({ type }) => type === 'fallback_message');
  return iterations
    .filter(({ type }) => type === 'advisor_message' || type === 'compaction' || (hasFallback && type === 'message'))
    .map((iteration) => ({ model: iteration.model, tokens: tokensOf(iteration) }));
}

export const ResponseUsage = Counts.extend({ iterations: lenient(z.array(Iteration)) }).transform((usage) => ({
  ...tokensOf(usage),
  sideCalls: sideCallsOf(usage.iterations ?? []),
}));

const ModelCounts = z.object({
  inputTokens: Count,
  outputTokens: Count,
  cacheReadInputTokens: Count,
  cacheCreationInputTokens: Count,
  costUSD: Count,
});

/** What each model has used so far, in a transcript's running total or a run's result. */
export const ModelUsage = z.record(z.string(), ModelCounts).transform((byModel): ModelShare[] =>
  Object.entries(byModel).map(([model, usage]) => ({
    // A response names its model without the size of the context, such as [1m].
    model: model.replace(/\[.*\]$/, ''),
    inputTokens: usage.inputTokens,
    outputTokens: usage.outputTokens,
    cacheReadTokens: usage.cacheReadInputTokens,
    cacheWriteTokens: usage.cacheCreationInputTokens,
    costUsd: usage.costUSD,
  })),
);

const CostState = z.object({ startTime: Count, modelUsage: ModelUsage });

/** What Claude Code writes as it leaves a conversation. Only this has the calls that leave no response, such as /btw. */
export function runningTotalOf(record: unknown): Pick<RunningTotal, 'startedAt' | 'shares'> | undefined {
  const state = CostState.safeParse(record).data;
  return state && { startedAt: state.startTime, shares: state.modelUsage };
}
