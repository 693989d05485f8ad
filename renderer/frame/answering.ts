import { watchCaret } from './caret';
import { watchComments } from './comments';
import { watchFind } from './find';
import { watchForms } from './forms';

/** All that the pane needs of a page in order to have it read and answered. */
export function watchAnswering(): void {
  watchComments();
  watchForms();
  watchCaret();
  watchFind();
}
