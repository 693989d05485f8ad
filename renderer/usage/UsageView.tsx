import { dayBefore, groupUsage, UsageDimension, type UsageRow } from '@shared/usage';
import type { ReactElement } from 'react';
import { useState } from 'react';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { useHistoryActivity } from '../base/history-activity';
import { showView } from '../base/view';
import { Empty } from '../ui/Empty';
import { formatCost, formatTokens, shortenPath } from '../ui/format';
import { Select } from '../ui/Select';
import { useLoaded } from '../ui/use-loaded';
import { View } from '../ui/View';
import { colorOf, UsageChart } from './UsageChart';
import './usage.css';

const FIGURES = {
  inputTokens: 'Input',
  outputTokens: 'Output',
  cacheReadTokens: 'Cache read',
  cacheWriteTokens: 'Cache write',
  totalTokens: 'Tokens',
} as const;
const NAMES: Record<UsageDimension, string> = { agent: 'Agent', model: 'Model', workspace: 'Workspace', day: 'Day' };

function Figures({ row }: { row: UsageRow }): ReactElement {
  return (
    <>
      {(Object.keys(FIGURES) as (keyof typeof FIGURES)[]).map((key) => (
        <td key={key} title={row[key].toLocaleString()}>
          {formatTokens(row[key])}
        </td>
      ))}
      <td>{formatCost(row.costUsd)}</td>
    </>
  );
}

function Breakdown({ rows, days, by }: { rows: UsageRow[]; days: number; by: UsageDimension }): ReactElement {
  const homeFolder = useApp((state) => state.homeFolder);
  const stacked = by === 'day' ? 'agent' : by;
  const largestFirst = groupUsage(rows, [stacked]).sort((a, b) => b.totalTokens - a.totalTokens);
  const groups = by === 'day' ? groupUsage(rows, [by]).toReversed() : largestFirst;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and so must take the keyboard.
    <section className="usage scroller selectable" aria-label="Tokens and cost" tabIndex={0}>
      <UsageChart rows={rows} days={days} by={stacked} series={largestFirst.map((row) => row[stacked])} />
      <table>
        <thead>
          <tr>
            {[NAMES[by], ...Object.values(FIGURES), 'Reported cost'].map((name) => (
              <th key={name} className="caption">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {groups.map((row, rank) => (
            <tr key={row[by]}>
              <td>
                {by !== 'day' && <i style={{ background: colorOf(rank) }} />}
                {shortenPath(row[by] || 'Unknown', homeFolder)}
              </td>
              <Figures row={row} />
            </tr>
          ))}
        </tbody>
        <tfoot>
          {groupUsage(rows, []).map((total) => (
            <tr key="total">
              <td>Total</td>
              <Figures row={total} />
            </tr>
          ))}
        </tfoot>
      </table>
      <p className="dim">Cost is only what an agent recorded: Claude Code does so when it exits, and Codex never.</p>
    </section>
  );
}

export function UsageView({ indexStatus }: { indexStatus: ReactElement }): ReactElement {
  const [by, setBy] = useState<UsageDimension>('agent');
  const [days, setDays] = useState('30');
  const { indexing, indexedAt, hostsAt } = useHistoryActivity();
  const listing = useLoaded(() => request('history.list', {}), []);
  const { value, failure = listing.failure } = useLoaded(
    async () => listing.value && request('history.usage', undefined),
    [listing, indexedAt, hostsAt],
  );
  const rows = value?.filter(({ day = '' }) => day > dayBefore(Number(days)));

  const content = (): ReactElement => {
    if (failure)
      return (
        <Empty title="Usage cannot be read" isFailure>
          {failure}
        </Empty>
      );
    if (rows?.length) return <Breakdown rows={rows} days={Number(days)} by={by} />;
    return !rows || indexing ? (
      <Empty title="Counting…" />
    ) : (
      <Empty title="No usage in this time">Tokens are counted from the agents’ own transcripts.</Empty>
    );
  };
  return (
    <View label="Usage" onClose={() => showView('tabs')}>
      <div className="view-detail column">
        <header className="row">
          <h2 className="grow">Usage</h2>
          {indexStatus}
          <Select<UsageDimension>
            label="Group by"
            value={by}
            onChange={setBy}
            options={UsageDimension.options.map((each) => [each, `By ${each}`])}
          />
          <Select
            label="Time"
            value={days}
            onChange={setDays}
            options={['7', '30', '90', '364'].map((each) => [each, each === '364' ? 'Last year' : `Last ${each} days`])}
          />
        </header>
        {content()}
      </div>
    </View>
  );
}
