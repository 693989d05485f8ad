import { type ReactElement, useState } from 'react';
import { useStore } from 'zustand';
import { Button } from '../ui/Button';
import { formatAgo } from '../ui/format';
import { useNow } from '../ui/use-now';
import { AgentWords } from './AgentWords';
import type { ReviewController } from './review-controller';

const LINES_AT_FIRST = 4;
const CHARACTERS_AT_FIRST = 500;

/** What the agent says of the changes on show. */
export function SummaryCard({ controller }: { controller: ReviewController }): ReactElement | null {
  const summary = useStore(controller.store, ({ changes }) => changes?.summary);
  const [isWhole, setWhole] = useState(false);
  const now = useNow();
  if (!summary) return null;
  const { agentName, title, at } = summary;
  const text = summary.text.trim();
  const opening = text.slice(0, CHARACTERS_AT_FIRST).toWellFormed().split('\n', LINES_AT_FIRST).join('\n').trimEnd();
  return (
    <section className="summary-card selectable" aria-label="Summary">
      <p className="row dim">
        <span className="grow clip">
          {agentName} · {formatAgo(at, now)}
        </span>
        {opening !== text && (
          <Button kind="link" label={isWhole ? 'Show less' : 'Show all'} onClick={() => setWhole(!isWhole)} />
        )}
      </p>
      {title && <b>{title}</b>}
      <AgentWords text={isWhole || opening === text ? text : `${opening}…`} sessionId={controller.id} />
    </section>
  );
}
