// The single keys of a view that shows a review's comments: Changes or Files.
import type { KeyboardEvent } from 'react';
import { Button } from '../ui/Button';
import { closeDialog, Dialog, showDialog } from '../ui/Dialog';
import type { CardReader } from './review-controller';

export interface KeyRow {
  /** As `KeyboardEvent.key` has them. Where there are two, the first goes on and the second back. */
  keys: string[];
  does: string;
  /** The action may go on while the key is held. */
  repeats?: boolean;
}

interface Reader extends CardReader {
  goToComment(id: string): void;
}

const ARROWS: Record<string, string> = { ArrowDown: 'j', ArrowUp: 'k' };

export function showKeyTable(title: string, table: KeyRow[]): void {
  showDialog(
    <Dialog title={title} className="wide">
      <dl className="key-list">
        {table.map(({ keys, does }) => (
          <div key={does}>
            <dt>
              <kbd>{keys.join(' ')}</kbd>
            </dt>
            <dd>{does}</dd>
          </div>
        ))}
      </dl>
      <footer>
        <Button kind="primary" label="Close" onClick={closeDialog} />
      </footer>
    </Dialog>,
  );
}

/** A comment's box may be scrolled away, or not drawn yet. Gives whether this key was one of its words. */
function typeInHiddenBox(reader: Reader, key: string, target: Element): boolean {
  const { controller } = reader;
  const { replying } = controller.state;
  if (controller.takeEarlyKey(key)) {
    // Typing brings a box that was scrolled away back into sight, as in any other text field.
    const { lastBox, state } = controller;
    if (lastBox && lastBox === state.editing) reader.goToComment(lastBox);
    return true;
  }
  if (!replying || target.closest('.review-card')) return false;
  controller.reviewers.typeKey(replying, key);
  reader.goToComment(replying);
  return true;
}

/** Takes a key that is the view's, and gives the row to run for it, if any. */
export function takeKey<Row extends KeyRow>(
  reader: Reader,
  table: Row[],
  event: KeyboardEvent,
): { row: Row; step: -1 | 1 } | undefined {
  const { key, shiftKey, ctrlKey, metaKey, altKey, repeat, defaultPrevented, nativeEvent } = event;
  const [target] = nativeEvent.composedPath();
  const isOurs = target instanceof Element && !target.matches('textarea, select, input:not([type="checkbox"])');
  if (!isOurs || defaultPrevented || ctrlKey || metaKey || altKey) return undefined;
  const isTyped = typeInHiddenBox(reader, key, target);
  const pressed = (shiftKey ? ARROWS[key]?.toUpperCase() : ARROWS[key]) ?? key;
  const row = isTyped ? undefined : table.find(({ keys }) => keys.includes(pressed));
  if (isTyped || row) event.preventDefault();
  if (!row || (repeat && !row.repeats)) return undefined;
  reader.focus();
  return { row, step: pressed === row.keys[1] ? -1 : 1 };
}
