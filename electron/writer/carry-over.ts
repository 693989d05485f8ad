// Makes the change between two versions of a file to the file as it is now. Every line that the change does not touch
// keeps its very bytes, whatever line ends or encoding git would give it.
import type { Hunk } from '@shared/review';
import { diffArrays } from 'diff';
import { type Edit, linesOf } from '../git/line-ranges';
import { utf16OrderOf } from '../git/text';

/** Past this many differing lines, finding the fewest takes too long, and they count as one edit. */
const EDIT_LINES = 2000;
const BOM = '\ufeff';

export interface Versions {
  now: Buffer;
  from: Buffer;
  to: Buffer;
  /** Only the part of the change in these lines. Its `after` is in `from`, and its `before` in `to`. */
  hunk?: Hunk;
  /** The file's `working-tree-encoding`. */
  encoding?: string;
  /** Git expands `$Id$` in it. */
  hasIdent?: boolean;
}

interface Text {
  lines: string[];
  encode(text: string): Buffer;
}

/** Any encoding but UTF-16 is read as Latin-1, which loses no byte and finds the same lines. Undefined if it is binary. */
function textOf(bytes: Buffer, encoding = ''): Text | undefined {
  const order = utf16OrderOf(bytes) ?? /^UTF-?16-?(LE|BE)/i.exec(encoding)?.[1]?.toUpperCase();
  if (!order || bytes.length % 2 !== 0)
    return bytes.includes(0)
      ? undefined
      : { lines: linesOf(bytes.toString('latin1')), encode: (text) => Buffer.from(text, 'latin1') };
  const inOrder = (some: Buffer): Buffer => (order === 'BE' ? Buffer.from(some).swap16() : some);
  const whole = inOrder(bytes).toString('utf16le');
  const mark = whole.startsWith(BOM) ? BOM : '';
  return { lines: linesOf(whole.slice(mark.length)), encode: (text) => inOrder(Buffer.from(mark + text, 'utf16le')) };
}

function editsBetween(before: string[], after: string[]): Edit[] {
  let [same, sameAtEnd] = [0, 0];
  const shortest = Math.min(before.length, after.length);
  while (same < shortest && before[same] === after[same]) same++;
  while (same + sameAtEnd < shortest && before.at(-1 - sameAtEnd) === after.at(-1 - sameAtEnd)) sameAtEnd++;
  const [was = [], is = []] = [before, after].map((lines) => lines.slice(same, lines.length - sameAtEnd));
  const parts = diffArrays(was, is, { maxEditLength: EDIT_LINES }) ?? [
    { removed: true, added: false, count: was.length },
    { removed: false, added: true, count: is.length },
  ];
  const edits: Edit[] = [];
  let [old, fresh] = [same, same];
  for (const { added, removed, count } of parts) {
    const goesOn = edits.at(-1)?.before.end === old && edits.at(-1)?.after.end === fresh;
    if ((added || removed) && !goesOn)
      edits.push({ before: { start: old, end: old }, after: { start: fresh, end: fresh } });
    [old, fresh] = [old + (added ? 0 : count), fresh + (removed ? 0 : count)];
    const edit = edits.at(-1);
    if (edit && (added || removed)) [edit.before.end, edit.after.end] = [old, fresh];
  }
  return edits;
}

function editsWithin(from: string[], to: string[], { after, before }: Hunk): Edit[] {
  const moved = ({ start, end }: Edit['before'], by: number): Edit['before'] => ({ start: start + by, end: end + by });
  return editsBetween(from.slice(after.start, after.end), to.slice(before.start, before.end)).map((edit) => ({
    before: moved(edit.before, after.start),
    after: moved(edit.after, before.start),
  }));
}

/** Gives the way to compare lines without what git changes in them between the repository and the disk. */
function comparisonOf({ hasIdent }: Versions, stored: string[]): { plain(line: string): string; hasOwnEnds: boolean } {
  const hasOwnEnds = !stored.some((line) => line.endsWith('\r\n'));
  return {
    hasOwnEnds,
    plain(line) {
      const ended = hasOwnEnds ? line.replace(/\r\n$/, '\n') : line;
      return hasIdent ? ended.replace(/\$Id:[^$\n]*\$/g, '$$Id$$') : ended;
    },
  };
}

/** Whether `now` holds the text of `from`, but for what git converts. */
export function hasSameText(versions: Omit<Versions, 'to'>): boolean {
  const [now, from] = [versions.now, versions.from].map((bytes) => textOf(bytes, versions.encoding)?.lines);
  if (!now || !from) return versions.now.equals(versions.from);
  const { plain } = comparisonOf({ ...versions, to: versions.from }, from);
  return now.length === from.length && now.every((line, at) => plain(line) === plain(from[at] ?? ''));
}

/** Undefined if a file is binary, or if the change meets a later edit. */
export function carryOver(versions: Versions): Buffer | undefined {
  const [now, from, to] = [versions.now, versions.from, versions.to].map((bytes) => textOf(bytes, versions.encoding));
  // Lines cannot go from one encoding into another.
  const isWide = (text: Text | undefined): boolean => text?.encode('a').length !== 1;
  if (!now || !from || !to || (to.lines.length > 0 && isWide(now) !== isWide(to))) return undefined;
  const { plain, hasOwnEnds } = comparisonOf(versions, [...from.lines, ...to.lines]);
  const [nowKeys = [], fromKeys = [], toKeys = []] = [now, from, to].map(({ lines }) => lines.map(plain));
  const wanted = versions.hunk ? editsWithin(fromKeys, toKeys, versions.hunk) : editsBetween(fromKeys, toKeys);
  const later = editsBetween(fromKeys, nowKeys);

  const result: string[] = [];
  let [copied, passed, shift] = [0, 0, 0];
  for (const { before, after } of wanted) {
    for (let edit = later[passed]; edit && edit.before.end < before.start; edit = later[++passed])
      shift = edit.after.end - edit.before.end;
    const met = later[passed];
    if (met && met.before.start <= before.end) {
      const isSameEdit =
        met.before.start === before.start &&
        met.before.end === before.end &&
        nowKeys.slice(met.after.start, met.after.end).join('') === toKeys.slice(after.start, after.end).join('');
      if (isSameEdit) continue;
      return undefined;
    }
    const [start, end] = [before.start + shift, before.end + shift];
    const neighbour = [start, start - 1].map((at) => now.lines[at]).find((line) => line?.endsWith('\n'));
    const restored = to.lines.slice(after.start, after.end).join('');
    const usesCrlf = hasOwnEnds && neighbour?.endsWith('\r\n');
    result.push(now.lines.slice(copied, start).join(''), usesCrlf ? restored.replaceAll('\n', '\r\n') : restored);
    copied = end;
  }
  return now.encode(result.join('') + now.lines.slice(copied).join(''));
}
