import { groupUsage, type Tokens, UsageDimension, type UsageRow } from '@shared/usage';
import type { Passage } from '../../agents/history-store';
import type { IndexFile } from './index-file';

export function recordUsage(file: IndexFile, source: number, { usage, totals }: Passage): void {
  // Claude Code writes a response once for each of its blocks, and the last has the final count.
  const addUsage = file.statement('INSERT OR REPLACE INTO usage VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)');
  for (const { key, at, model, costUsd = null, ...tokens } of usage) {
    addUsage.run(
      source,
      key,
      at,
      model,
      tokens.inputTokens,
      tokens.outputTokens,
      tokens.cacheReadTokens,
      tokens.cacheWriteTokens,
      costUsd,
    );
  }
  const addTotal = file.statement('INSERT INTO totals VALUES (?, ?, ?, ?, ?, ?)');
  for (const { series, afterKey, at, model, costUsd } of totals)
    addTotal.run(source, series, afterKey, at, model, costUsd);
}

const DAY = "date(at / 1000, 'unixepoch', 'localtime')";

// A response that several conversations hold counts once, for the one that has the most of it.
const RESPONSES = `
  SELECT source, ${DAY} AS day, model, sum(input) AS inputTokens, sum(output) AS outputTokens,
    sum(cache_read) AS cacheReadTokens, sum(cache_write) AS cacheWriteTokens, sum(cost) AS costUsd
  FROM (SELECT source, at, model, input, max(output) AS output, cache_read, cache_write, cost FROM usage GROUP BY key)
  GROUP BY source, day, model`;

// A running total adds what it has over the latest earlier one that lies in its own past, which for a fork is its parent's.
const TOTALS = `
  SELECT source, ${DAY} AS day, model, 0 AS inputTokens, 0 AS outputTokens, 0 AS cacheReadTokens, 0 AS cacheWriteTokens,
    sum(cost - ifnull((
      SELECT earlier.cost FROM totals AS earlier
      WHERE earlier.series = own.series AND earlier.cost <= own.cost AND (earlier.cost < own.cost OR earlier.rowid < own.rowid)
        AND (earlier.source = own.source OR EXISTS (SELECT 1 FROM usage WHERE source = own.source AND key = earlier.after_key))
      ORDER BY earlier.cost DESC LIMIT 1), 0)) AS costUsd
  FROM totals AS own GROUP BY source, day, model HAVING costUsd > 0`;

type Row = Tokens & { source: number; day: string; model: string; costUsd: number | null };

/** Usage by day, agent, model and workspace. `placeOf` says whose a source is; with no answer, it is left out. */
export function usageRows(
  file: IndexFile,
  placeOf: (source: number) => { agent: string; workspace: string } | undefined,
): UsageRow[] {
  const rows = [RESPONSES, TOTALS].flatMap((query) => file.statement(query).all() as unknown as Row[]);
  const placed = rows.flatMap(({ source, costUsd, ...row }) => {
    const place = placeOf(source);
    return place ? { ...row, ...place, totalTokens: 0, costUsd: costUsd ?? undefined } : [];
  });
  return groupUsage(placed, UsageDimension.options);
}
