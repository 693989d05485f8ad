import type { Tokens } from '@shared/usage';
import { z } from 'zod';
import type { RunningTotal } from '../history-store';
import { lenient } from '../reported-values';

const count = z.number().catch(0);
const Counts = z.object({
  input_tokens: count,
  output_tokens: count,
  cache_read_input_tokens: count,
  cache_creation_input_tokens: count,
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

const CostState = z.object({
  startTime: count,
  modelUsage: z.record(
    z.string(),
    z.object({
      inputTokens: count,
      outputTokens: count,
      cacheReadInputTokens: count,
      cacheCreationInputTokens: count,
      costUSD: count,
    }),
  ),
});

/** What Claude Code writes as it leaves a conversation. Only this has the calls that leave no response, such as /btw. */
export function runningTotalOf(record: unknown): Pick<RunningTotal, 'startedAt' | 'shares'> | undefined {
  const state = CostState.safeParse(record).data;
  return (
    state && {
      startedAt: state.startTime,
      shares: Object.entries(state.modelUsage).map(([model, usage]) => ({
        // A response names its model without the size of the context, such as [1m].
        model: model.replace(/\[.*\]$/, ''),
        inputTokens: usage.inputTokens,
        outputTokens: usage.outputTokens,
        cacheReadTokens: usage.cacheReadInputTokens,
        cacheWriteTokens: usage.cacheCreationInputTokens,
        costUsd: usage.costUSD,
      })),
    }
  );
}
