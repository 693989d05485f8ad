import { nameWithAccount } from '@shared/accounts';
import type { ConversationSummary, SearchHit, TranscriptPosition } from '@shared/history';
import { Ellipsis } from 'lucide-react';
import type { ReactElement } from 'react';
import { useMemo, useState } from 'react';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { act } from '../base/failures';
import { Button } from '../ui/Button';
import { Empty } from '../ui/Empty';
import { formatTime, joinFacts, shortenPath } from '../ui/format';
import { IconButton } from '../ui/IconButton';
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu';
import { useLoaded } from '../ui/use-loaded';
import { deleteConversation, exportConversation, openConversation, toggleArchived } from './actions';
import { TranscriptView } from './TranscriptView';

interface Opened {
  id: string;
  /** Set for a subagent. */
  title?: string;
  position: TranscriptPosition;
}

function Actions({ row }: { row: ConversationSummary }): ReactElement {
  return (
    <>
      <Button label="Fork" title="F in the list" onClick={() => openConversation(row, true)} />
      <Button kind="primary" label="Resume" title="Enter in the list" onClick={() => openConversation(row, false)} />
      <Menu align="end" trigger={<IconButton label="More for this conversation" icon={Ellipsis} />}>
        <MenuItem onSelect={() => exportConversation(row, 'markdown')}>Export as Markdown…</MenuItem>
        <MenuItem onSelect={() => exportConversation(row, 'html')}>Export as a web page…</MenuItem>
        <MenuItem onSelect={() => exportConversation(row, 'archive')}>Export a complete archive…</MenuItem>
        <MenuSeparator />
        <MenuItem onSelect={() => act('clipboard.write', { text: row.id })}>Copy its id</MenuItem>
        <MenuItem hint="A" onSelect={() => toggleArchived(row)}>
          {row.archived ? 'Unarchive' : 'Archive'}
        </MenuItem>
        <MenuItem hint="Delete" onSelect={() => deleteConversation(row)}>
          Delete…
        </MenuItem>
      </Menu>
    </>
  );
}

interface Props {
  row: ConversationSummary | SearchHit;
  /** The time to open at. A search's match has its own. */
  openAt?: number;
}

export function ConversationDetail({ row, openAt }: Props): ReactElement {
  const { agent, account, id, host, title, dir, model, startedAt, updatedAt } = row;
  const homeFolder = useApp((state) => state.homeFolder);
  const match = 'match' in row && row.match.in !== 'title' ? row.match : undefined;
  const [matchId = id, matchAt = openAt] = [match?.conversationId, match?.at];
  const start = useMemo(
    (): Opened => ({ id: matchId, title: matchId === id ? undefined : 'Subagent', position: { at: matchAt } }),
    [id, matchId, matchAt],
  );
  const [moved, setMoved] = useState<{ from: Opened; to: Opened }>();
  const opened = moved?.from === start ? moved.to : start;
  const go = (to: Opened): void => setMoved({ from: start, to });

  const { value, failure } = useLoaded(
    async () => ({
      opened,
      transcript: await request('history.transcript', {
        conversation: { agent, id: opened.id, host },
        position: opened.position,
      }),
    }),
    [opened, updatedAt],
  );
  const problems = new Set([...row.problems, ...(value?.transcript.problems ?? [])]);

  return (
    <section className="view-detail column" aria-label="Conversation">
      <header className="row">
        <div className="grow selectable">
          <h2 className="clip" title={title}>
            {title}
          </h2>
          <p className="dim clip" title={dir}>
            {joinFacts(
              nameWithAccount(agent, account),
              model,
              shortenPath(dir, homeFolder),
              formatTime(Date.parse(startedAt)),
            )}
          </p>
        </div>
        <Actions row={row} />
      </header>
      {!row.dirExists && dir && <p className="view-note">Its folder, {dir}, is gone. It can be resumed in another.</p>}
      {problems.size > 0 && <p className="view-note warn selectable">{[...problems].join(' ')}</p>}
      {opened.title && (
        <p className="view-note row">
          <span className="grow clip">{opened.title}</span>
          <Button kind="link" label="Back to the conversation" onClick={() => go({ id, position: {} })} />
        </p>
      )}
      {value ? (
        <TranscriptView
          key={JSON.stringify(value.opened)}
          conversation={{ agent, id: value.opened.id, host }}
          transcript={value.transcript}
          position={value.opened.position}
          onMove={(position) => go({ ...opened, position })}
          onSubagent={(entry) =>
            go({ id: entry.ref ?? id, title: `Subagent: ${entry.title}`, position: { startChunk: 0 } })
          }
        />
      ) : (
        <Empty title={failure ? 'This conversation cannot be shown' : 'Reading…'} isFailure={Boolean(failure)}>
          {failure}
        </Empty>
      )}
    </section>
  );
}
