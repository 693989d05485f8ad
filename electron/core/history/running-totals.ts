import { NO_TOKENS, sumTokens, Tokens, totalOf } from '@shared/usage';
import type { ModelShare, RunningTotal } from '../../agents/history-store';

/** A running total, and the source that has it. */
export interface HeldTotal extends RunningTotal {
  source: number;
}

/** What the index knows of the responses that totals include. */
export interface Responses {
  holds(source: number, key: string): boolean;
  /** The responses of the conversations that hold these totals, and of their subagents, up to each total and each once. */
  under(totals: HeldTotal[]): ModelShare[];
}

/** One state of a series. It may be written several times, and in a fork as well. */
interface Step {
  total: HeldTotal;
  /** The sources that have it. */
  sources: number[];
  /** Every writing of it, and of the steps that led to it. */
  writings: HeldTotal[];
  /** The tokens that it and the steps before it have added. */
  added: ModelShare[];
}

function costOf(shares: ModelShare[]): number {
  return shares.reduce((sum, { costUsd = 0 }) => sum + costUsd, 0);
}

function compare(a: HeldTotal, b: HeldTotal): number {
  return totalOf(sumTokens(a.shares)) - totalOf(sumTokens(b.shares)) || costOf(a.shares) - costOf(b.shares);
}

/** By model, the tokens that `total` has beyond `counted`, and the cost that it has beyond `earlier`. */
function beyond(total: ModelShare[], counted: ModelShare[], earlier: ModelShare[]): ModelShare[] {
  const of = (model: string, shares: ModelShare[]): ModelShare[] => shares.filter((share) => share.model === model);
  const rest = [...new Set(total.map(({ model }) => model))].map((model) => ({
    ...NO_TOKENS,
    model,
    costUsd: Math.max(0, costOf(of(model, total)) - costOf(of(model, earlier))) || undefined,
  }));
  for (const kind of Tokens.keyof().options) {
    const gap = (has: Tokens[], less: Tokens[]): number => Math.max(0, sumTokens(has)[kind] - sumTokens(less)[kind]);
    const gapOf = ({ model }: ModelShare): number => gap(of(model, total), of(model, counted));
    // A gateway may reply under another name than was requested. That model's gap is false, and the largest.
    let left = gap(total, counted);
    for (const share of rest.toSorted((a, b) => gapOf(a) - gapOf(b))) {
      share[kind] = Math.min(left, gapOf(share));
      left -= share[kind];
    }
  }
  return rest.filter((share) => share.costUsd || totalOf(share) > 0);
}

/** What running totals add to the responses: all of the cost, and the tokens of calls that left no response. */
export function* additionsOf(totals: HeldTotal[], responses: Responses): Generator<[HeldTotal, ModelShare]> {
  for (const series of Map.groupBy(totals, ({ startedAt }) => startedAt).values()) {
    const steps: Step[] = [];
    let waiting = series.toSorted(
      (a, b) => compare(a, b) || Number(a.isInherited ?? 0) - Number(b.isInherited ?? 0) || a.at - b.at,
    );
    for (let [total] = waiting; total; [total] = waiting) {
      const own = total;
      // A fork goes on from its parent's total, but two forks know nothing of each other.
      const follows = (later: HeldTotal, { source, afterKey }: HeldTotal): boolean =>
        later.source === source || responses.holds(later.source, afterKey);
      // A fork from an earlier turn lacks its parent's last responses, and yet has all of its total.
      const same = waiting.filter((each) => compare(each, own) === 0 && (follows(each, own) || follows(own, each)));
      waiting = waiting.filter((each) => !same.includes(each));
      const earlier = steps.findLast((step) => step.sources.includes(own.source) || follows(own, step.total));
      const [writings, added] = [[...(earlier?.writings ?? []), ...same], earlier?.added ?? []];
      const shares = beyond(own.shares, [...responses.under(writings), ...added], earlier?.total.shares ?? []);
      steps.push({ total: own, sources: same.map(({ source }) => source), writings, added: [...added, ...shares] });
      for (const share of shares) yield [own, share];
    }
  }
}
