import type { Position } from '@shared/review';

const HEADING = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

interface Stretch {
  text: string;
  /** The stretch's first line in the new file, and the first after it. */
  start: number;
  end: number;
  /** How much further down the old file's lines are after it. */
  shift: number;
}

function stretchOf(text: string): Stretch {
  const [oldStart = 0, oldCount = 1, newStart = 0, newCount = 1] =
    HEADING.exec(text)
      ?.slice(1)
      .map((part) => Number(part ?? 1)) ?? [];
  // For no lines, git names the one before.
  const [start, oldEnd] = [newStart + Number(newCount === 0), oldStart + (oldCount || 1)];
  return { text, start, end: start + newCount, shift: oldEnd - start - newCount };
}

/** Adds unchanged lines to a file's hunks, so that each of these places is on show. */
export function withExcerpts(hunks: string, positions: Position[]): string {
  const stretches = hunks
    .split(/(?<=\n)(?=@@ )/)
    .filter(Boolean)
    .map(stretchOf);
  for (const { line = 0, excerpt } of positions.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0))) {
    const at = stretches.findLastIndex(({ start }) => start <= line);
    const { end = 1, shift = 0 } = stretches[at] ?? {};
    const shown = line < end ? [] : excerpt.slice(end - line - 1);
    if (shown.length === 0) continue;
    const start = line - shown.length + 1;
    const rows = shown.map((row) => (row.endsWith('\n') ? ` ${row}` : ` ${row}\n\\ No newline at end of file\n`));
    const text = `@@ -${start + shift},${rows.length} +${start},${rows.length} @@\n${rows.join('')}`;
    stretches.splice(at + 1, 0, { text, start, end: line + 1, shift });
  }
  return stretches.map(({ text }) => text).join('');
}
