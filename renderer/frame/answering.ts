import { watchCaret } from './caret';
import { watchChanges } from './changes';
import { watchCommentCards } from './comment-cards';
import { watchComments } from './comments';
import { watchFind } from './find';
import { watchForms } from './forms';
import { watchOutline } from './outline';
import { watchPictures } from './pictures';

/** All that the pane needs of a page in order to have it read and answered. */
export function watchAnswering(): void {
  watchComments();
  watchCommentCards();
  watchForms();
  watchCaret();
  watchFind();
  watchChanges();
  watchOutline();
  watchPictures();
}
