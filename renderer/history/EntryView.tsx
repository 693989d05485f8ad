import type { Entry, Transcript } from '@shared/history';
import type { ConversationRef } from '@shared/page';
import type { ReactElement, ReactNode } from 'react';
import { use, useState } from 'react';
import { StoredImage } from '../answering/Picture';
import { request } from '../base/bridge';
import { Prose } from '../base/Prose';
import { StillPageContext } from '../base/still-page';
import { formatTime } from '../ui/format';

interface Props {
  conversation: ConversationRef;
  entry: Transcript['entries'][number];
  isOpen: boolean;
  onSubagent(entry: Entry): void;
}

/** What is inside is made only once it is unfolded: it may be megabytes of output, or a frame. */
function Folded({
  summary,
  startsOpen,
  children,
}: {
  summary: ReactNode;
  startsOpen: boolean;
  children: ReactNode;
}): ReactElement {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="clip">{summary}</summary>
      {isOpen && children}
    </details>
  );
}

export function EntryView({ conversation, entry, isOpen, onSubagent }: Props): ReactElement {
  const {
    kind,
    at,
    text,
    title = '',
    ref = '',
    revision = 1,
    output,
    failed,
    html = '',
    images = [],
    isRewound,
  } = entry;
  const readImage = (path: string): Promise<Uint8Array> =>
    request('answers.readImage', { target: { kind: 'page', page: { conversation, name: ref } }, path });
  const StillPage = use(StillPageContext);
  switch (kind) {
    case 'agent':
      return <Prose html={html} />;
    case 'user':
    case 'answer':
      return (
        <>
          <p className="row dim entry-head">
            <span className="grow clip">
              {kind === 'user' ? `You${isRewound ? ' · rewound' : ''}` : `Your answer to “${title}”`}
            </span>
            <time>{formatTime(at)}</time>
          </p>
          <p className="entry-text">{text}</p>
          <div className="entry-images">
            {images.map((path, index) => (
              <StoredImage key={path} controller={{ readImage }} path={path} name={`Image ${index + 1}`} />
            ))}
          </div>
        </>
      );
    case 'page':
      return (
        <Folded
          startsOpen={isOpen}
          summary={
            <>
              Page: <strong>{title}</strong>
              {revision > 1 && ` · revision ${revision}`}
            </>
          }
        >
          <StillPage page={{ conversation, name: ref }} revision={revision} title={title} />
        </Folded>
      );
    case 'subagent':
      return (
        <button type="button" className="link clip" onClick={() => onSubagent(entry)}>
          Subagent: {title}
        </button>
      );
    case 'note':
      return <p className="dim entry-text">{text}</p>;
    default:
      return (
        <Folded
          startsOpen={isOpen}
          summary={
            <>
              <span className={failed ? 'bad' : ''}>
                {title}
                {failed && ' (failed)'}
              </span>{' '}
              <code>{text.slice(0, 200).split('\n')[0]}</code>
            </>
          }
        >
          {text && <pre>{text}</pre>}
          {output && <pre>{output}</pre>}
        </Folded>
      );
  }
}
