// Diff libraries take only a well-formed unified diff. A page may hold a commit's message around it, the wrong line
// counts that a model writes, or a merge's combined diff. This cuts the text into parts that they take.
import { withoutColors } from './escape';

/** Each part is bounded, or a long line of digits would be tried in every way that it can be split. */
const HUNK = /^(@{2,9}) -(\d{1,12})(?:,(\d{1,12}))?.{0,200}? \+(\d{1,12})(?:,(\d{1,12}))? @@/;
const GIT_HEADING = /^diff --(git|cc|combined) /;
const GIT_DETAIL =
  /^(index |(old |new |new file |deleted file )?mode \d|(dis)?similarity index |(rename|copy) (from|to) |Binary files |GIT binary patch$)/;
const BINARY_DATA = /^((literal|delta) \d+|[A-Za-z][!-~]{5,65}|)$/;
/** What other programs write above a file's two names. */
const OTHER_HEADING = /^(Index: |={20,}$|diff -)/;

export interface RepairedHunk {
  heading: string;
  oldStart: number;
  newStart: number;
  /** Each with one sign before it. */
  rows: string[];
}

/** One file's part of the text. With no `heading`, `names` or hunk, it is only words. */
export interface Section {
  heading?: string;
  /** The "---" and "+++" lines. */
  names?: [string, string];
  notes: string[];
  hunks: RepairedHunk[];
}

/** A merge's line has a sign for each parent. It is removed if any of them says so, and else added if any does. */
function withOneSign(row: string, parents: number): string | undefined {
  const signs = row.slice(0, parents);
  if (!/^[-+ ]*$/.test(signs)) return undefined;
  return (signs.includes('-') ? '-' : signs.includes('+') ? '+' : ' ') + row.slice(parents);
}

function areNames(rows: string[], at: number): boolean {
  return Boolean(rows[at]?.startsWith('--- ') && rows[at + 1]?.startsWith('+++ '));
}

/** Takes rows for as long as they look like a hunk's, whatever its counts say. Gives the row after them. */
function takeHunk(rows: string[], start: number, range: RegExpExecArray, hunks: RepairedHunk[]): number {
  const [oldStart = 0, oldCount = 1, newStart = 0, newCount = 1] = range.slice(2).map((part) => Number(part ?? 1));
  const hunk: RepairedHunk = { heading: range.input, oldStart, newStart, rows: [] };
  hunks.push(hunk);
  let [oldLeft, newLeft, at] = [oldCount, newCount, start];
  for (; at < rows.length; at++) {
    const row = rows[at] ?? '';
    const isSpent = oldLeft <= 0 && newLeft <= 0;
    const signed = row.startsWith('\\') ? row : withOneSign(row, (range[1]?.length ?? 2) - 1);
    if (signed === undefined || (isSpent && (row === '' || row === '-- '))) break;
    if (areNames(rows, at) && (isSpent || rows[at + 2]?.startsWith('@@'))) break;
    hunk.rows.push(signed);
    oldLeft -= Number(/^[- ]/.test(signed));
    newLeft -= Number(/^[+ ]/.test(signed));
  }
  return at;
}

export function sectionsOf(text: string): Section[] {
  const rows = withoutColors(text).split('\n');
  while (rows.at(-1) === '') rows.pop();
  let section: Section = { notes: [], hunks: [] };
  const sections = [section];
  const begin = (start: Partial<Section>): void => {
    section = { notes: [], hunks: [], ...start };
    sections.push(section);
  };
  for (let at = 0; at < rows.length; ) {
    const row = rows[at++] ?? '';
    const range = HUNK.exec(row);
    const isInHeading = section.heading !== undefined && !section.names && section.hunks.length === 0;
    if (GIT_HEADING.test(row)) begin({ heading: row });
    else if (range) at = takeHunk(rows, at, range, section.hunks);
    else if (areNames(rows, at - 1)) {
      while (OTHER_HEADING.test(section.notes.at(-1) ?? '')) section.notes.pop();
      if (!isInHeading) begin({});
      section.names = [row, rows[at++] ?? ''];
    } else if (isInHeading && GIT_DETAIL.test(row)) section.notes.push(row);
    else if (!isInHeading || section.notes.at(-1) !== 'GIT binary patch' || !BINARY_DATA.test(row)) {
      // Text after a file is not the file's: it is a signature, or the next commit.
      if (section.heading || section.hunks.length > 0) begin({});
      section.notes.push(row);
    }
  }
  return sections.filter(
    ({ heading, names, notes, hunks }) => heading || names || hunks.length > 0 || notes.some((note) => note.trim()),
  );
}
