/** Some lines of a file, counted from 0. `end` is the first after them, so with `start` equal to it this is a gap. */
export interface LineRange {
  start: number;
  end: number;
}

export interface Edit {
  before: LineRange;
  after: LineRange;
}

function rangeOf(first = '', count = '1'): LineRange {
  // For no lines, git names the one before the gap.
  const start = Number(first) - Math.min(1, Number(count));
  return { start, end: start + Number(count) };
}

/** From hunks that were made with no context. */
export function editsIn(hunks: string): Edit[] {
  const headers = hunks.matchAll(/(?:^|\n)@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g);
  return [...headers].map((header) => ({
    before: rangeOf(header[1], header[2]),
    after: rangeOf(header[3], header[4]),
  }));
}

function touches(edited: LineRange, { start, end }: LineRange): boolean {
  return start === end ? edited.start <= start && start <= edited.end : edited.start < end && start < edited.end;
}

/** Where some lines are after these edits, and whether any edit was to them. */
export function moveRange(range: LineRange, edits: Edit[]): LineRange & { isChanged: boolean } {
  const touching = edits.filter(({ before }) => touches(before, range));
  const earlier = edits.findLast((edit) => edit.before.end <= range.start && !touching.includes(edit));
  const shiftAfter = (edit: Edit | undefined): number => (edit ? edit.after.end - edit.before.end : 0);
  const [first, last] = [touching[0], touching.at(-1)];
  // Within a stretch that was written anew, the same distance from its start is the best guess.
  const within = ({ before, after }: Edit, line: number, limit: number): number =>
    Math.max(after.start, Math.min(after.start + line - before.start, limit));
  const start =
    first && first.before.start <= range.start
      ? within(first, range.start, first.after.end - 1)
      : range.start + shiftAfter(earlier);
  const end =
    last && range.end < last.before.end
      ? within(last, range.end, last.after.end)
      : range.end + shiftAfter(last ?? earlier);
  return { start, end: Math.max(start, end), isChanged: first !== undefined };
}

/** With their line breaks. */
export function linesOf(text: string): string[] {
  return text ? text.split(/(?<=\n)/) : [];
}
