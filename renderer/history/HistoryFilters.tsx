import type { ConversationSummary, HistoryFilter } from '@shared/history';
import type { ReactElement } from 'react';
import { useApp } from '../base/app-store';
import { shortenPath } from '../ui/format';
import { Select } from '../ui/Select';
import { useHistory } from './history-store';

const ARCHIVED = { current: false, archived: true, both: undefined };

export function HistoryFilters({ conversations }: { conversations: ConversationSummary[] }): ReactElement {
  const filter = useHistory((state) => state.filter);
  const { workspaces, agents = [], homeFolder } = useApp();
  const change = (part: HistoryFilter): void => useHistory.setState({ filter: { ...filter, ...part } });
  const dirs = new Set([...workspaces.map(({ dir }) => dir), filter.dir ?? '', ...conversations.map(({ dir }) => dir)]);
  dirs.delete('');
  return (
    <div className="row history-filters">
      <Select
        label="Workspace"
        value={filter.dir ?? ''}
        onChange={(dir) => change({ dir: dir || undefined })}
        options={[
          ['', 'All folders'],
          ...[...dirs].map((dir): [string, string] => [dir, shortenPath(dir, homeFolder)]),
        ]}
      />
      <Select
        label="Agent"
        value={filter.agent ?? ''}
        onChange={(agent) => change({ agent: agent || undefined })}
        options={[
          ['', 'All agents'],
          ...agents.filter(({ hasHistory }) => hasHistory).map(({ id, name }): [string, string] => [id, name]),
        ]}
      />
      <Select<keyof typeof ARCHIVED>
        label="Archived"
        value={filter.archived === undefined ? 'both' : filter.archived ? 'archived' : 'current'}
        onChange={(key) => change({ archived: ARCHIVED[key] })}
        options={[
          ['current', 'Current'],
          ['archived', 'Archived'],
          ['both', 'Current and archived'],
        ]}
      />
    </div>
  );
}
