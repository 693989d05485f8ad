import { watchCaret } from './caret';
import { watchChanges } from './changes';
import { listen, tell } from './channel';
import { watchCommentCards } from './comment-cards';
import { watchComments } from './comments';
import { watchFind } from './find';
import { watchForms } from './forms';
import { watchOutline } from './outline';
import { watchPictures } from './pictures';

const TOUCH_REPORT_MS = 1000;

/** A scroll alone does not tell, since the page also scrolls when a comment takes room in it. */
function watchTouches(): void {
  let reportedAt = Number.NEGATIVE_INFINITY;
  const report = ({ isTrusted, timeStamp }: Event): void => {
    if (!isTrusted || timeStamp - reportedAt < TOUCH_REPORT_MS) return;
    reportedAt = timeStamp;
    tell({ type: 'touched' });
  };
  for (const type of ['wheel', 'pointerdown', 'keydown'])
    window.addEventListener(type, report, { capture: true, passive: true });
  // The pane's own ways through the page count too.
  listen('find', ({ text }) => text && tell({ type: 'touched' }));
  for (const type of ['go-to-change', 'go-to-heading'] as const) listen(type, () => tell({ type: 'touched' }));
}

/** All that the pane needs of a page in order to have it read and answered. */
export function watchAnswering(): void {
  watchTouches();
  watchComments();
  watchCommentCards();
  watchForms();
  watchCaret();
  watchFind();
  watchChanges();
  watchOutline();
  watchPictures();
}
