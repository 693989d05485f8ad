// A line is known by a 32-bit digest, so that the store holds no text. Its two lowest bits say how telling the line is.
import { crc32 } from 'node:zlib';

const [BLANK, SIGNS, SHORT, LONG] = [0, 1, 2, 3];
/** With this many characters that are not spaces, a line is unlikely to be written twice by chance. */
const LONG_CHARACTERS = 40;

/** A file's lines, in order. */
export type Digests = Uint32Array;

function kindOf(line: string): number {
  const characters = line.replace(/[ \t]+/g, '');
  if (!characters) return BLANK;
  if (!/[\w\x80-\xff]/.test(characters)) return SIGNS;
  return characters.length < LONG_CHARACTERS ? SHORT : LONG;
}

/** As Latin-1. Line ends and a byte order mark do not count, since git and editors convert them. */
export function splitLines(content: Buffer): string[] {
  const lines = content
    .toString('latin1')
    .replace(/^\xef\xbb\xbf/, '')
    .split(/\r?\n/);
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

export function digestsOf(content: Buffer): Digests {
  return Uint32Array.from(splitLines(content), (line) => (crc32(line) << 2) | kindOf(line));
}

export function isBlank(digest: number): boolean {
  return (digest & 3) === BLANK;
}

/** False for a blank line, and for one such as `});`. */
export function hasWords(digest: number): boolean {
  return (digest & 3) >= SHORT;
}

export function isLong(digest: number): boolean {
  return (digest & 3) === LONG;
}

export function countsOf(lines: Digests): Map<number, number> {
  const counts = new Map<number, number>();
  for (const line of lines) counts.set(line, (counts.get(line) ?? 0) + 1);
  return counts;
}

/** For each line, the nearest lines with words above and below it. Where there is none, 0. */
export function neighboursOf(lines: Digests): [above: Digests, below: Digests] {
  const nearestBefore = (ordered: Digests): Digests => {
    let nearest = 0;
    return ordered.map((line) => {
      const before = nearest;
      if (hasWords(line)) nearest = line;
      return before;
    });
  };
  return [nearestBefore(lines), nearestBefore(lines.toReversed()).reverse()];
}

/** Gives the keys under which a line is indexed. Every file has a `}`, so such a line goes with its neighbours. */
export function keysIn(lines: Digests): (index: number) => number[] {
  const neighbours = neighboursOf(lines);
  return (index) => {
    const line = lines[index] ?? 0;
    return hasWords(line) ? [line] : neighbours.map((side) => crc32(String(side[index]), line));
  };
}
