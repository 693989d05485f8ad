import type { SelectedLineRange } from '@pierre/diffs';
import type { KeyboardEvent } from 'react';
import { flushSync } from 'react-dom';
import { toggleLook } from '../base/diff/look';
import type { DiffReader } from './diff-reader';
import { type KeyRow, showKeyTable, takeKey } from './key-table';
import { positionsOf } from './review-state';

interface Key extends KeyRow {
  run(reader: DiffReader, step: -1 | 1, range: SelectedLineRange | undefined): void;
}

const lastVisited = new WeakMap<DiffReader, string>();

function stepComment(reader: DiffReader, step: -1 | 1): void {
  const order = (path: string | undefined): number => reader.items.findIndex(({ id }) => id === path);
  const ids = positionsOf(reader.controller.state)
    .sort(([, a], [, b]) => order(a?.file) - order(b?.file) || (a?.line ?? 0) - (b?.line ?? 0))
    .map(([id]) => id);
  const from = ids.indexOf(lastVisited.get(reader) ?? '');
  const id = ids.at(from < 0 ? Math.min(step, 0) : (from + step) % ids.length);
  if (!id) return;
  lastVisited.set(reader, id);
  reader.goToComment(id);
  reader.controller.set({ visited: id });
}

const KEYS: Key[] = [
  {
    keys: ['j', 'k'],
    does: 'Next or previous line; the arrows too',
    repeats: true,
    run: (reader, step) => reader.step(step, () => true),
  },
  {
    keys: ['J', 'K'],
    does: 'Select more lines',
    repeats: true,
    run: (reader, step) => reader.step(step, () => true, true),
  },
  { keys: ['n', 'p'], does: 'Next or previous change', repeats: true, run: (reader, step) => reader.stepChange(step) },
  { keys: ['N', 'P'], does: 'Next or previous file', repeats: true, run: (reader, step) => reader.stepFile(step) },
  { keys: ['t', 'T'], does: 'Next or previous comment, and its buttons', run: stepComment },
  { keys: ['v'], does: 'Mark as viewed, and go on', run: (reader) => reader.toggleViewed(reader.current, true) },
  { keys: ['c'], does: 'Comment on the lines', run: (reader) => reader.commentHere() },
  { keys: ['C'], does: 'Comment on the file', run: (reader) => reader.comment(reader.current) },
  {
    keys: ['r'],
    does: 'Comment on the whole',
    run: () => document.querySelector<HTMLElement>('.changes .reply')?.focus(),
  },
  {
    keys: ['e'],
    does: 'More context',
    run: (reader, _step, range) => reader.showContext(reader.current, range?.end, range?.endSide),
  },
  { keys: ['f'], does: 'Fold or unfold the file', run: (reader) => reader.toggleFold(reader.current) },
  { keys: ['o'], does: 'Open in the editor', run: (reader) => reader.open(reader.current, 'editor') },
  { keys: ['O'], does: 'Open the whole file, in Files', run: (reader) => reader.open(reader.current, 'files') },
  {
    keys: ['y'],
    does: 'Why is this line here?',
    run: (reader, _step, range) => reader.askWhy(reader.current, range?.end, range?.endSide),
  },
  {
    keys: ['F'],
    does: 'Filter the list of files',
    run({ controller }) {
      if (!document.querySelector('.changes .file-list')) flushSync(() => controller.set({ showsList: true }));
      document.querySelector<HTMLElement>('.changes .file-list input')?.focus();
    },
  },
  {
    keys: ['Delete'],
    does: 'Revert the hunk; with Shift, the file',
    run: (reader, _step, range) => range && reader.revertHunk(reader.current, range.end, range.endSide),
  },
  {
    keys: ['u', 'U'],
    does: 'Undo the last revert, or redo it',
    run: ({ controller }, step) => controller.reverse(step > 0 ? 'writes.undo' : 'writes.redo'),
  },
  { keys: ['s'], does: 'Side by side, or unified', run: () => toggleLook('isSplit') },
  { keys: ['w'], does: 'Ignore whitespace', run: () => toggleLook('ignoresWhitespace') },
  ...(['review', 'turn', 'base'] as const).map((since, at) => ({
    keys: [String(at + 1)],
    does: { review: 'Since my last review', turn: 'Last turn', base: 'All' }[since],
    run: ({ controller }: DiffReader) => void controller.showScope({ since }),
  })),
  { keys: ['/'], does: 'Find', run: (reader) => reader.find() },
  { keys: ['?'], does: 'These keys', run: showKeys },
];

export function showKeys(): void {
  showKeyTable('Keys in Changes', KEYS);
}

export function handleKey(reader: DiffReader, event: KeyboardEvent): void {
  const taken = takeKey(reader, KEYS, event);
  if (taken && event.key === 'Delete' && event.shiftKey) reader.revertFile(reader.current);
  else taken?.row.run(reader, taken.step, reader.range);
}
