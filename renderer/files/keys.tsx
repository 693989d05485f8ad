import type { KeyboardEvent } from 'react';
import { Button } from '../ui/Button';
import { closeDialog, Dialog, showDialog } from '../ui/Dialog';
import { goToFile, searchFiles } from './commands';
import type { FileReader } from './file-reader';

interface Key {
  /** Where there are two, the first goes on and the second back. */
  keys: string[];
  does: string;
  repeats?: boolean;
  run(reader: FileReader, step: -1 | 1): void;
}

const ARROWS: Record<string, string> = { ArrowDown: 'j', ArrowUp: 'k' };

const KEYS: Key[] = [
  { keys: ['g'], does: 'Go to file', run: ({ controller }) => goToFile(controller) },
  { keys: ['s'], does: 'Search the checkout’s text', run: ({ controller }) => searchFiles(controller) },
  { keys: ['n', 'p'], does: 'Next or previous result', repeats: true, run: (reader, step) => reader.stepMatch(step) },
  { keys: ['/'], does: 'Find in the file', run: (reader) => reader.find() },
  {
    keys: ['j', 'k'],
    does: 'Next or previous line; the arrows too',
    repeats: true,
    run: (reader, step) => reader.step(step),
  },
  { keys: ['J', 'K'], does: 'Select more lines', repeats: true, run: (reader, step) => reader.step(step, true) },
  {
    keys: ['t', 'T'],
    does: 'Next or previous comment, and its buttons',
    run: (reader, step) => reader.stepComment(step),
  },
  { keys: ['c'], does: 'Comment on the lines', run: (reader) => reader.commentHere() },
  { keys: ['C'], does: 'Comment on the file', run: (reader) => reader.comment() },
  {
    keys: ['r'],
    does: 'Comment on the whole',
    run: () => document.querySelector<HTMLElement>('.files .reply')?.focus(),
  },
  { keys: ['m'], does: 'Markdown or SVG, or its source', run: (reader) => reader.toggleSource() },
  { keys: ['y'], does: 'Why is this line here?', run: (reader) => reader.askWhy() },
  { keys: ['o'], does: 'Open in the editor', run: (reader) => reader.openInEditor() },
  { keys: ['?'], does: 'These keys', run: showKeys },
];

function showKeys(): void {
  const rows = KEYS.map(({ keys, does }) => (
    <div key={does}>
      <dt>
        <kbd>{keys.join(' ')}</kbd>
      </dt>
      <dd>{does}</dd>
    </div>
  ));
  showDialog(
    <Dialog title="Keys in Files" className="wide">
      <dl className="key-list">{rows}</dl>
      <footer>
        <Button kind="primary" label="Close" onClick={closeDialog} />
      </footer>
    </Dialog>,
  );
}

/** A comment's box may be scrolled away, or not drawn yet. Gives whether this key was one of its words. */
function typeInHiddenBox(reader: FileReader, key: string, target: Element): boolean {
  const { controller } = reader;
  const { editing, replying } = controller.state;
  if (controller.takeEarlyKey(key)) {
    if (editing && editing === controller.lastBox) reader.goToComment(editing);
    return true;
  }
  if (!replying || target.closest('.review-card')) return false;
  controller.reviewers.typeKey(replying, key);
  reader.goToComment(replying);
  return true;
}

export function handleKey(reader: FileReader, event: KeyboardEvent): void {
  const { key, shiftKey, ctrlKey, metaKey, altKey, repeat, defaultPrevented, nativeEvent } = event;
  const [target] = nativeEvent.composedPath();
  if (!(target instanceof Element) || target.matches('textarea, select, input')) return;
  if (defaultPrevented || ctrlKey || metaKey || altKey) return;
  if (typeInHiddenBox(reader, key, target)) {
    event.preventDefault();
    return;
  }
  const pressed = (shiftKey ? ARROWS[key]?.toUpperCase() : ARROWS[key]) ?? key;
  const found = KEYS.find(({ keys }) => keys.includes(pressed));
  if (!found) return;
  event.preventDefault();
  if (repeat && !found.repeats) return;
  reader.focus();
  found.run(reader, pressed === found.keys[1] ? -1 : 1);
}
