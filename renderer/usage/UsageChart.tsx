import { dayBefore, groupUsage, type UsageDimension, type UsageRow } from '@shared/usage';
import type { ReactElement } from 'react';
import { formatTokens } from '../ui/format';

const COLORS = 6;

export function colorOf(rank: number): string {
  return `var(--series-${Math.min(rank, COLORS - 1)})`;
}

interface Props {
  rows: UsageRow[];
  days: number;
  by: UsageDimension;
  /** The values of `by`, the largest first. */
  series: (string | undefined)[];
}

/** A bar for each day, or for each week of a long span, stacked by series. */
export function UsageChart({ rows, days, by, series }: Props): ReactElement {
  const span = days > 120 ? 7 : 1;
  const count = Math.ceil(days / span);
  const bars = Array.from({ length: count }, (_, index) => {
    const [first, last] = [dayBefore((count - index) * span - 1), dayBefore((count - index - 1) * span)];
    const parts = groupUsage(
      rows.filter(({ day = '' }) => day >= first && day <= last),
      [by],
    );
    return { first, parts, total: parts.reduce((sum, { totalTokens }) => sum + totalTokens, 0) };
  });
  const most = Math.max(1, ...bars.map(({ total }) => total));
  return (
    <figure className="usage-chart" role="img" aria-label={`Tokens for each ${span > 1 ? 'week' : 'day'}, by ${by}`}>
      <span className="dim">
        {formatTokens(most)} tokens a {span > 1 ? 'week' : 'day'}
      </span>
      <div className="usage-bars">
        {bars.map(({ first, parts, total }) => (
          <div key={first} title={`${first}: ${total.toLocaleString()} tokens`}>
            {parts.map((part) => {
              const rank = series.indexOf(part[by]);
              return (
                <i
                  key={part[by]}
                  style={{ order: rank, height: `${(100 * part.totalTokens) / most}%`, background: colorOf(rank) }}
                />
              );
            })}
          </div>
        ))}
      </div>
      <p className="row dim">
        <span className="grow">{bars[0]?.first}</span>Today
      </p>
    </figure>
  );
}
