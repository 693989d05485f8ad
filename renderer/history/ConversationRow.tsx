import { nameWithAccount } from '@shared/accounts';
import type { ConversationSummary, SearchHit } from '@shared/history';
import { Archive, TriangleAlert } from 'lucide-react';
import type { ReactElement } from 'react';
import { memo } from 'react';
import { formatAge, formatCount, joinFacts, lastSegment } from '../ui/format';

function Snippet({ snippet, match: { start, end } }: SearchHit): ReactElement {
  return (
    <p className="snippet">
      {snippet.slice(0, start)}
      <mark>{snippet.slice(start, end)}</mark>
      {snippet.slice(end)}
    </p>
  );
}

export const ConversationRow = memo(function ConversationRow({
  row,
  now,
}: {
  row: ConversationSummary | SearchHit;
  now: number;
}): ReactElement {
  const { title, agentTitle, agent, account, host, dir, model, pages, updatedAt, archived, problems } = row;
  return (
    <>
      <p className="row">
        <span className="grow clip">
          {title}
          {agentTitle && <span className="dim"> · {agentTitle}</span>}
        </span>
        {problems.length > 0 && <TriangleAlert size={12} className="warn" role="img" aria-label="Not read whole" />}
        {archived && <Archive size={12} className="dim" role="img" aria-label="Archived" />}
        <time className="dim">{formatAge(updatedAt, now)}</time>
      </p>
      <p className="dim clip">
        {joinFacts(
          nameWithAccount(agent, account),
          host,
          lastSegment(dir),
          model,
          pages > 0 && formatCount(pages, 'page'),
        )}
      </p>
      {'match' in row && row.match.in !== 'title' && <Snippet {...row} />}
    </>
  );
});
