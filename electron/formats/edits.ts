/** Text to put in place of a part of a source. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** An edit that overlaps an earlier one is left out. */
export function applyEdits(source: string, edits: Edit[]): string {
  let [result, at] = ['', 0];
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start)) {
    if (start < at) continue;
    result += source.slice(at, start) + text;
    at = end;
  }
  return result + source.slice(at);
}
