import { dayBefore, groupUsage, UsageDimension, type UsageRow } from '@shared/usage';
import type { Command } from 'commander';
import { parseCount, parseListOf, printJson, printTable, type Reporting } from './program';
import { withIndexedHistory } from './with-history';

const parseDimensions = parseListOf(UsageDimension, `Use one or more of: ${UsageDimension.options.join(', ')}.`);

async function printUsage({ by, days, json }: Reporting & { by?: UsageDimension[]; days?: number }): Promise<void> {
  const all = await withIndexedHistory((history) => history.usage());
  const dimensions = by ?? UsageDimension.options;
  const rows = groupUsage(
    all.filter(({ day = '' }) => !days || day > dayBefore(days)),
    dimensions,
  );
  if (json) return printJson(rows);
  if (rows.length === 0) return console.log('No usage yet.');
  const figures = (row: UsageRow): string[] => [
    ...[row.inputTokens, row.outputTokens, row.cacheReadTokens, row.cacheWriteTokens, row.totalTokens].map((count) =>
      count.toLocaleString('en'),
    ),
    row.costUsd === undefined ? '' : `$${row.costUsd.toFixed(2)}`,
  ];
  printTable([
    [...dimensions, 'input', 'output', 'cache read', 'cache write', 'tokens', 'reported cost'].map((name) =>
      name.toUpperCase(),
    ),
    ...rows.map((row) => [...dimensions.map((dimension) => row[dimension] ?? ''), ...figures(row)]),
    ...groupUsage(rows, []).map((total) => [...dimensions.map((_, at) => (at ? '' : 'Total')), ...figures(total)]),
  ]);
}

export function addUsageCommand(program: Command): void {
  program
    .command('usage')
    .description('print tokens, and cost where the agent reported it')
    .option(
      '--by <dimensions>',
      `group by some of ${UsageDimension.options.join(', ')}, with commas (default: all)`,
      parseDimensions,
    )
    .option('--days <count>', 'only the last so many days', parseCount)
    .option('--json', 'as JSON')
    .action(printUsage);
}
