import type { Entry, Transcript, TranscriptPosition } from '@shared/history';
import type { ConversationRef } from '@shared/page';
import type { ReactElement } from 'react';
import { useLayoutEffect, useRef } from 'react';
import { Button } from '../ui/Button';
import { EntryView } from './EntryView';

interface Props {
  conversation: ConversationRef;
  transcript: Transcript;
  position: TranscriptPosition;
  onMove(position: TranscriptPosition): void;
  onSubagent(entry: Entry): void;
}

export function TranscriptView({
  conversation,
  transcript: { entries, earlier, later },
  position,
  onMove,
  onSubagent,
}: Props): ReactElement {
  const scroller = useRef<HTMLElement>(null);
  const { at, startChunk } = position;
  const exact = entries.findIndex((entry) => entry.at === at);
  // A match in a tool's output belongs to the call before it.
  const marked = at === undefined || exact >= 0 ? exact : entries.findLastIndex((entry) => entry.at < at);
  useLayoutEffect(() => {
    const element = scroller.current;
    if (marked >= 0) element?.querySelector('[data-marked="true"]')?.scrollIntoView({ block: 'center' });
    else if (startChunk === undefined) element?.scrollTo(0, element.scrollHeight);
  }, [marked, startChunk]);

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and so must take the keyboard.
    <section ref={scroller} className="transcript scroller selectable" aria-label="Transcript" tabIndex={0}>
      {earlier && (
        <p className="row">
          <Button label="Earlier messages" onClick={() => onMove(earlier)} />
          <Button kind="link" label="Go to the start" onClick={() => onMove({ startChunk: 0 })} />
        </p>
      )}
      {entries.map((entry, index) => (
        <div
          key={index}
          className={`entry ${entry.kind}`}
          data-marked={index === marked}
          data-rewound={entry.isRewound}
        >
          <EntryView conversation={conversation} entry={entry} onSubagent={onSubagent} isOpen={index === marked} />
        </div>
      ))}
      {entries.length === 0 && <p className="dim">Nothing in it can be shown.</p>}
      {later && (
        <p>
          <Button label="Later messages" onClick={() => onMove(later)} />
        </p>
      )}
    </section>
  );
}
