import type { KeyboardEvent } from 'react';
import { type KeyRow, showKeyTable, takeKey } from '../changes/key-table';
import { goToFile, searchFiles } from './commands';
import type { FileReader } from './file-reader';

interface Key extends KeyRow {
  run(reader: FileReader, step: -1 | 1): void;
}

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
  showKeyTable('Keys in Files', KEYS);
}

export function handleKey(reader: FileReader, event: KeyboardEvent): void {
  const taken = takeKey(reader, KEYS, event);
  taken?.row.run(reader, taken.step);
}
