import { type ReactElement, useLayoutEffect, useState } from 'react';
import { request } from '../base/bridge';
import { showFailure } from '../base/failures';
import { Button } from '../ui/Button';
import { formatCount } from '../ui/format';
import { inPlainSight } from '../ui/plain-sight';
import type { FrameLink } from './frame-link';

const SHOWN_CHARACTERS = 300;

/** Copies what a page's Copy button gives, and says so outside the frame, where the page cannot hide it. */
export function CopiedNote({ link }: { link: FrameLink }): ReactElement | null {
  const [copied, setCopied] = useState<string>();
  useLayoutEffect(() => {
    // Our script in the frame speaks before the page's can, and uses its key only after a real click.
    let ourKey: string | undefined;
    return link.on('copy', ({ key, text }, isByUser) => {
      ourKey ??= key;
      if (key === ourKey && isByUser && text)
        request('clipboard.write', { text }).then(() => setCopied(text), showFailure);
    });
  }, [link]);

  if (!copied) return null;
  return (
    <div className="blocked-note" role="status" aria-label="Copied">
      <span>The page copied {formatCount(copied.length, 'character')} to your clipboard:</span>
      <Button kind="link" label="Dismiss" onClick={() => setCopied(undefined)} />
      <ul>
        <li>{inPlainSight(copied.slice(0, SHOWN_CHARACTERS).replace(/\s+/g, ' '))}</li>
      </ul>
    </div>
  );
}
