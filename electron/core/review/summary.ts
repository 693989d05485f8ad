import type { Scope, Summary } from '@shared/review';
import type { CheckoutState, Turn } from '../checkouts/checkout-state';

/**
 * What heads a diff. `turn` is the scope's own. A report stands for all of the work until there is another, but for a
 * turn or a round only if it was made then.
 */
export function summaryOf({ report, turns }: CheckoutState, { since }: Scope, turn?: Turn): Summary | undefined {
  if (since === 'commit') return undefined;
  const shown = turn ?? turns.findLast(({ isUnderWay }) => !isUnderWay);
  const next = turn && turns[turns.indexOf(turn) + 1];
  const isOfThen = report && report.at >= (shown?.startedAt ?? '') && !(next && report.at >= next.startedAt);
  if (report?.summary && (since === 'base' || isOfThen)) return { ...report, text: report.summary };
  return shown?.reply ? { agentName: shown.agentName, text: shown.reply, at: shown.startedAt } : undefined;
}
