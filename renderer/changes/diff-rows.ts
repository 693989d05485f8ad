import type { FileDiffMetadata, SelectedLineRange, SelectionSide } from '@pierre/diffs';
import type { ChangesComment } from '@shared/answering';
import { type Hunk, QUOTED_LINES, quoteOf } from '@shared/review';

/** One line of a hunk. An unchanged one counts as the new file's, and has the old file's number too. */
export interface Row {
  side: SelectionSide;
  line: number;
  oldLine?: number;
  hunk: number;
  /** The row is the first new line of a run of changed ones, or its first of all if the run only removes. */
  beginsChange: boolean;
}

/** In the order of a unified diff. */
export function rowsOf({ hunks }: FileDiffMetadata): Row[] {
  return hunks.flatMap(({ hunkContent, additionStart, deletionStart }, hunk) => {
    let [newLine, oldLine] = [additionStart, deletionStart];
    const rows: Row[] = [];
    const add = (count: number, begins: boolean, next: () => Omit<Row, 'hunk' | 'beginsChange'>): void => {
      for (let at = 0; at < count; at++) rows.push({ ...next(), hunk, beginsChange: begins && at === 0 });
    };
    for (const part of hunkContent) {
      if (part.type === 'context')
        add(part.lines, false, () => ({ side: 'additions', line: newLine++, oldLine: oldLine++ }));
      else {
        add(part.deletions, part.additions === 0, () => ({ side: 'deletions', line: oldLine++ }));
        add(part.additions, true, () => ({ side: 'additions', line: newLine++ }));
      }
    }
    return rows;
  });
}

/** -1 for a line that is in no hunk. */
export function indexOfRow(rows: Row[], line: number, side: SelectionSide = 'additions'): number {
  return rows.findIndex((row) =>
    row.side === side ? row.line === line : side === 'deletions' && row.oldLine === line,
  );
}

/** Undefined for a line that is in no hunk with a change. */
export function hunkAt(diff: FileDiffMetadata, line: number, side: SelectionSide | undefined): Hunk | undefined {
  const rows = rowsOf(diff);
  const hunk = diff.hunks[rows[indexOfRow(rows, line, side)]?.hunk ?? -1];
  if (!hunk || hunk.additionLines + hunk.deletionLines === 0) return undefined;
  const linesOf = (first: number, count: number): Hunk['after'] => {
    const start = first - Math.min(1, count);
    return { start, end: start + count };
  };
  return {
    before: linesOf(hunk.deletionStart, hunk.deletionCount),
    after: linesOf(hunk.additionStart, hunk.additionCount),
  };
}

function textOf(diff: FileDiffMetadata, side: SelectionSide, line: number): string | undefined {
  const kind = side === 'additions' ? 'addition' : 'deletion';
  if (!diff.isPartial) return diff[`${kind}Lines`][line - 1];
  const hunk = diff.hunks.find(
    (each) => line >= each[`${kind}Start`] && line < each[`${kind}Start`] + each[`${kind}Count`],
  );
  return hunk && diff[`${kind}Lines`][hunk[`${kind}LineIndex`] + line - hunk[`${kind}Start`]];
}

/** A selection that has lines of both files counts by the new one's. */
export function anchorOf(
  diff: FileDiffMetadata,
  range: SelectedLineRange,
): Required<Pick<ChangesComment, 'line' | 'endLine' | 'side' | 'quote'>> {
  const { start, end, side: startSide = 'additions', endSide = startSide } = range;
  const rows = rowsOf(diff);
  const ends = [indexOfRow(rows, start, startSide), indexOfRow(rows, end, endSide)];
  const between =
    startSide === endSide || ends.includes(-1) ? [] : rows.slice(Math.min(...ends), Math.max(...ends) + 1);
  const side = startSide === endSide ? startSide : 'additions';
  const numbers = [
    ...between.filter((row) => row.side === side).map(({ line }) => line),
    ...(startSide === side ? [start] : []),
    ...(endSide === side ? [end] : []),
  ];
  const [line, endLine] = [Math.min(...numbers), Math.max(...numbers)];
  const quoted = Array.from({ length: Math.min(endLine - line + 1, QUOTED_LINES) }, (_, at) =>
    textOf(diff, side, line + at),
  );
  const quote = quoteOf(quoted.filter((text) => text !== undefined));
  return { line, endLine, side: side === 'additions' ? 'new' : 'old', quote };
}
