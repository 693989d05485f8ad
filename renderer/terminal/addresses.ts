import type { IBuffer, IBufferRange } from '@xterm/xterm';

/** Besides ASCII's own, what ends an address is typographic and CJK punctuation, and the lines of a box. */
const INSIDE = String.raw`[^\s"'*(){}|\\^<>\x60\u2018-\u201f\u2026\u2500-\u259f\u3001-\u3004\u3008-\u301f\uff01-\uff0f\uff1a-\uff20\uff5b-\uff65]`;
/** A bracket is part of an address only if it is closed within it. A sentence's last mark is not. */
export const ADDRESS = new RegExp(String.raw`https?://(?:${INSIDE}|\(${INSIDE}*\))+(?<![:;,.!?~[\]])`, 'i');

/** An address that begins further than this above or below the pointer is not followed. */
const MAX_ROWS = 40;
/** The most columns that a program is taken to leave free to the right of its text. */
const MAX_MARGIN = 4;

/** A run of characters with no space. Its columns count from 0, and `end` is past its last. */
interface Word {
  text: string;
  row: number;
  start: number;
  end: number;
}

/** One character a cell. A box's upright lines count as blank, and whatever else is not ASCII ends an address. */
function rowText(buffer: IBuffer, row: number): string {
  const line = buffer.getLine(row);
  return Array.from({ length: line?.length ?? 0 }, (_, x) => {
    const text = line?.getCell(x)?.getChars() || ' ';
    return /^[ -~]$/.test(text) ? text : /[│┃]/.test(text) ? ' ' : '"';
  }).join('');
}

function wordsIn(buffer: IBuffer, row: number, pattern: RegExp): Word[] {
  const matches = [...rowText(buffer, row).matchAll(pattern)];
  return matches.map(({ 0: text, index }) => ({ text, row, start: index, end: index + text.length }));
}

/** Where the blank space after a word ends: at other text, at a panel of another colour, or at the terminal's edge. */
function edgeAfter(buffer: IBuffer, { row, end }: Word): number {
  const line = buffer.getLine(row);
  const background = line?.getCell(end - 1)?.getBgColor();
  for (let x = end; ; x++) {
    const cell = line?.getCell(x);
    if (!cell || cell.getChars().trim() || cell.getBgColor() !== background) return x;
  }
}

/** The next row's first word, if it looks as if the program broke an address there for lack of room. */
function continuationOf(buffer: IBuffer, last: Word, lengthSoFar: number): Word | undefined {
  const isMidSentence = /^ \S/.test(rowText(buffer, last.row).slice(last.end));
  const [next] = wordsIn(buffer, last.row + 1, /\S+/g);
  if (isMidSentence || !next || next.start > last.start) return undefined;
  if (/^(\(?https?:\/\/|"|([-*+>#$]+|\d+\.)$)/i.test(next.text)) return undefined;
  const edge = edgeAfter(buffer, last) - Math.min(next.start, MAX_MARGIN);
  const isLongerThanRow = lengthSoFar + next.text.length > edge - next.start;
  if (last.end >= edge && isLongerThanRow) return next;
  // A program that lays out indented text may also break after punctuation, if what follows does not fit.
  const mayBreak = /[-/?&=]$/.test(last.text) || (last.text.endsWith('.') && /^[a-z\d]/.test(next.text));
  const unbreakable = /^[^-/.?]*.?/.exec(next.text)?.[0] ?? '';
  return next.start > 0 && mayBreak && last.end + unbreakable.length > edge ? next : undefined;
}

function wordsOfAddress(buffer: IBuffer, first: Word): Word[] {
  const words: Word[] = [];
  let length = 0;
  for (let word: Word | undefined = first; word; word = continuationOf(buffer, word, length)) {
    const below = buffer.getLine(word.row + 1);
    // The terminal wrapped this one itself, and xterm's add-on follows it.
    if ((below?.isWrapped && word.end === below.length) || words.length > MAX_ROWS) return [];
    words.push(word);
    length += word.text.length;
  }
  return words;
}

/** The addresses that a program has broken over several rows, each with its part on this row. */
export function brokenAddressesAt(buffer: IBuffer, row: number): { text: string; range: IBufferRange }[] {
  const rows = Array.from({ length: Math.min(row, MAX_ROWS) + 1 }, (_, above) => row - above);
  return rows
    .flatMap((each) => wordsIn(buffer, each, /https?:\/\/\S*/gi))
    .flatMap((first) => {
      const words = wordsOfAddress(buffer, first);
      const [part, match] = [words[row - first.row], ADDRESS.exec(words.map(({ text }) => text).join(''))];
      if (!part || match?.index !== 0) return [];
      const [text] = match;
      const before = words.slice(0, row - first.row).reduce((sum, word) => sum + word.text.length, 0);
      if (text.length <= Math.max(before, first.text.length)) return [];
      const end = Math.min(part.end, part.start + text.length - before);
      return { text, range: { start: { x: part.start + 1, y: row + 1 }, end: { x: end, y: row + 1 } } };
    });
}
