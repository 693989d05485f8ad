import { groupUsage, localDay, UsageDimension, type UsageRow } from '@shared/usage';
import type { ModelShare, Passage } from '../../agents/history-store';
import type { IndexFile } from './index-file';
import { additionsOf, type HeldTotal, type Responses } from './running-totals';

/** Whose a source is. */
export interface Owner {
  agent: string;
  workspace: string;
  /** When its conversation began. A fork never begins before its original. */
  startedAt: number;
  /** The sources of its conversation and of all that one's subagents. */
  family: number[];
}

export function recordUsage(file: IndexFile, source: number, { usage, totals }: Passage): void {
  // Claude Code writes a response once for each of its blocks, and the last has the final count.
  const addUsage = file.statement('INSERT OR REPLACE INTO usage VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)');
  for (const record of usage) {
    addUsage.run(
      source,
      record.key,
      record.request ?? '',
      record.mayRepeat ? 1 : 0,
      record.isInherited ? 1 : 0,
      record.at,
      record.model,
      record.inputTokens,
      record.outputTokens,
      record.cacheReadTokens,
      record.cacheWriteTokens,
      record.costUsd ?? null,
    );
  }
  const addTotal = file.statement('INSERT INTO totals VALUES (?, ?)');
  for (const total of totals) addTotal.run(source, JSON.stringify(total));
}

/**
 * Sums `rows` of the usage table, each with the `rank` of its source. A response that several hold counts where it is
 * fullest, and of those where it was made: not as inherited, at the earliest time, and in the source of the lowest rank.
 */
function sumsOf(rows: string, groups: string): string {
  return `
    WITH held AS NOT MATERIALIZED (${rows})
    SELECT source, at, model, sum(input) AS inputTokens, sum(output) AS outputTokens,
      sum(cache_read) AS cacheReadTokens, sum(cache_write) AS cacheWriteTokens, sum(cost) AS costUsd
    FROM (
      SELECT *, min(format('%010d%d%015d%09d', 9999999999 - output, is_inherited, at, rank)) FROM held
      WHERE NOT may_repeat OR key NOT IN (SELECT key FROM held WHERE NOT may_repeat) GROUP BY key, request)
    GROUP BY ${groups}`;
}

const BY_DAY = sumsOf(
  'SELECT usage.*, ranked.key AS rank FROM json_each(:sources) AS ranked CROSS JOIN usage ON source = ranked.value',
  "source, date(at / 1000, 'unixepoch', 'localtime'), model",
);
const IN_SPANS = sumsOf(
  `SELECT usage.*, 0 AS rank FROM json_each(:ends) AS ending CROSS JOIN usage ON source = CAST(ending.key AS INTEGER)
    WHERE at >= :start AND (ending.value IS NULL OR at < ending.value)`,
  'model',
);

type Sum = ModelShare & { source: number; at: number };

function responsesIn(file: IndexFile, owners: Map<number, Owner>): Responses {
  return {
    holds: (source, key) =>
      Boolean(file.statement('SELECT 1 FROM usage WHERE source = ? AND key = ?').get(source, key)),

    under(totals) {
      const ends: Record<number, unknown> = {};
      for (const { source, at } of new Map(totals.map((total) => [total.source, total])).values()) {
        // Not the total's own time, which is only that of the line before it: a subagent may have gone on after that.
        const next = file.statement('SELECT min(at) AS at FROM usage WHERE source = ? AND at > ?').get(source, at);
        for (const member of owners.get(source)?.family ?? []) ends[member] = next?.at;
      }
      const span = { ends: JSON.stringify(ends), start: totals[0]?.startedAt ?? 0 };
      return file.statement(IN_SPANS).all(span) as unknown as Sum[];
    },
  };
}

/** Usage by day, agent, model and workspace. A source with no owner is left out. */
export function usageRows(file: IndexFile, owners: Map<number, Owner>): UsageRow[] {
  const totals = file
    .statement('SELECT source, total FROM totals')
    .all()
    .map(({ source, total }): HeldTotal => ({ ...JSON.parse(String(total)), source }));
  const oldestFirst = [...owners].sort(([, a], [, b]) => a.startedAt - b.startedAt).map(([source]) => source);
  const sums = file.statement(BY_DAY).all({ sources: JSON.stringify(oldestFirst) }) as unknown as Sum[];
  for (const [{ source, at }, share] of additionsOf(totals, responsesIn(file, owners)))
    sums.push({ ...share, source, at });
  const rows = sums.flatMap(({ source, at, costUsd, ...sum }) => {
    const { agent, workspace } = owners.get(source) ?? {};
    const day = localDay(new Date(at));
    return agent ? { ...sum, day, agent, workspace, totalTokens: 0, costUsd: costUsd ?? undefined } : [];
  });
  return groupUsage(rows, UsageDimension.options);
}
