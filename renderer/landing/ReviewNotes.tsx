import type { Landing } from '@shared/landing';
import type { ReactElement } from 'react';
import type { SpotInChanges } from '../base/spot-in-changes';
import { Button } from '../ui/Button';
import { formatCount, joinFacts, lastSegment } from '../ui/format';
import { inPlainSight } from '../ui/plain-sight';

interface Props {
  landing: Landing;
  onShow(spot: Omit<SpotInChanges, 'checkout'>): void;
}

/** What the review has left open. It informs, and stops no step. */
export function ReviewNotes({ landing: { unread, comments }, onShow }: Props): ReactElement | null {
  if (unread.length === 0 && comments.length === 0) return null;
  const unsent = comments.filter(({ isSent }) => !isSent).length;
  const open = comments.length - unsent;
  return (
    <section className="part" aria-label="Left in the review">
      <p className="row">
        {unread.length > 0 && (
          <Button
            kind="link"
            label={`${formatCount(unread.length, 'file')} not viewed`}
            title="Show the first in Changes"
            onClick={() => onShow({ path: unread[0] })}
          />
        )}
        <span className="dim">
          {joinFacts(
            open > 0 && formatCount(open, 'open comment'),
            unsent > 0 && `${formatCount(unsent, 'comment')} not sent`,
          )}
        </span>
      </p>
      {comments.length > 0 && (
        <ul className="open-comments">
          {comments.map(({ id, file, text, isSent }) => (
            <li key={`${id} ${isSent}`} className="row">
              <button type="button" className="link clip" onClick={() => onShow({ commentId: id })}>
                {text}
              </button>
              <span className="dim clip">
                {joinFacts(file && inPlainSight(lastSegment(file)), !isSent && 'not sent')}
              </span>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
