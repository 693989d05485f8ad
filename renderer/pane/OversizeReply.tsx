import { LIMITS } from '@shared/limits';
import type { ReactElement } from 'react';
import { request } from '../base/bridge';
import { showFailure } from '../base/failures';
import { bytesOf, describeExcess } from '../ui/text-size';

/** The way out of a reply that was stored before the box had a limit, and can be neither edited nor sent. */
export function OversizeReply({ text, onCut }: { text: string; onCut(): void }): ReactElement | null {
  const bytes = bytesOf(text);
  if (bytes <= LIMITS.answerBytes) return null;
  return (
    <p className="strip">
      <span className="grow warn">This reply is {describeExcess(bytes, LIMITS.answerBytes)}.</span>
      <button
        type="button"
        className="link"
        onClick={() => void request('clipboard.write', { text }).then(onCut, showFailure)}
      >
        Cut it to the clipboard
      </button>
    </p>
  );
}
