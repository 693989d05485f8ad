// Says which lines of two versions of a file are the same line. A diff always picks an answer; this leaves a doubt open.
import { countsOf, type Digests, hasWords, isBlank, isLong } from './line-digests';

export const NO_MATCH = -1;

/** A line with words that stands exactly once in each version, by its index in both. */
interface Anchor {
  was: number;
  is: number;
}

/** The lines between two anchors of the later version, and where the earlier version's lines beside those anchors end. */
interface Gap {
  above: Anchor;
  below: Anchor;
  /** In the earlier version: the anchor that came after `above`, and the one that came before `below`. */
  wasNext: Anchor;
  wasPrevious: Anchor;
}

/** Gives each anchor's neighbour in the earlier version. At either end that is the anchor itself. */
function earlierOrderOf(anchors: Anchor[]): (anchor: Anchor, step: 1 | -1) => Anchor {
  const ordered = anchors.toSorted((a, b) => a.was - b.was);
  const ranks = new Map(ordered.map((anchor, rank) => [anchor, rank]));
  return (anchor, step) => ordered[(ranks.get(anchor) ?? 0) + step] ?? anchor;
}

/** In the later version's order. The file's two edges are the first and the last. */
function anchorsOf(earlier: Digests, later: Digests): Anchor[] {
  const [earlierCounts, laterCounts] = [countsOf(earlier), countsOf(later)];
  const indexes = new Map(Array.from(earlier, (line, index) => [line, index]));
  const all: Anchor[] = [{ was: -1, is: -1 }];
  for (const [is, line] of later.entries())
    if (hasWords(line) && earlierCounts.get(line) === 1 && laterCounts.get(line) === 1)
      all.push({ was: indexes.get(line) ?? 0, is });
  return [...all, { was: earlier.length, is: later.length }];
}

/** Those of them that are surely the same line, and not just the same text. */
function sureAnchorsOf(earlier: Digests, later: Digests): Anchor[] {
  const [all, earlierCounts, laterCounts] = [anchorsOf(earlier, later), countsOf(earlier), countsOf(later)];
  const neighbour = earlierOrderOf(all);
  const lostBetween = (first: Anchor, last: Anchor): number =>
    earlier
      .subarray(first.was + 1, last.was)
      .filter((line) => hasWords(line) && laterCounts.get(line) !== earlierCounts.get(line)).length;
  // A line such as `return null;` may have gone with the code around it, and been written anew in another place.
  // So its text is not enough: it must also have kept its place, or have left its old one intact.
  return all.filter((anchor, rank) => {
    if (rank === 0 || rank === all.length - 1) return true;
    const [previous, next] = [neighbour(anchor, -1), neighbour(anchor, 1)];
    const sides = [
      { isKept: previous === all[rank - 1], lost: lostBetween(previous, anchor) },
      { isKept: next === all[rank + 1], lost: lostBetween(anchor, next) },
    ];
    if (isLong(later[anchor.is] ?? 0)) return sides.some(({ isKept, lost }) => isKept || lost === 0);
    const keepsNeighbour = sides.some(({ isKept, lost }) => isKept && lost === 0);
    const growth = next.is - previous.is - (next.was - previous.was);
    const isBetweenEdits = growth === 0 && sides.every(({ isKept, lost }) => isKept && lost === 1);
    const wasMovedAlone = sides.every(({ lost }) => lost === 0) && growth === -1;
    return keepsNeighbour || isBetweenEdits || wasMovedAlone;
  });
}

function gapsOf(anchors: Anchor[]): Gap[] {
  const neighbour = earlierOrderOf(anchors);
  return anchors.slice(1).map((below, rank) => {
    const above = anchors[rank] ?? below;
    return { above, below, wasNext: neighbour(above, 1), wasPrevious: neighbour(below, -1) };
  });
}

function areSame(a: Digests, b: Digests): boolean {
  return a.length === b.length && a.every((line, index) => line === b[index]);
}

/** What closes an anchor's paragraph: the lines after it, up to a blank one or one that the other version lacks. */
function closingLines(gap: Digests, inOther: Set<number>): Digests {
  const end = gap.findIndex((line) => isBlank(line) || !inOther.has(line));
  return end < 0 ? gap : gap.subarray(0, end);
}

/** What opens an anchor's paragraph: the lines between it and a blank one. */
function openingLines(gap: Digests): Digests {
  return gap.subarray(gap.findLastIndex(isBlank) + 1 || gap.length);
}

function matchGaps(earlier: Digests, later: Digests, gaps: Gap[]): Int32Array {
  const matches = new Int32Array(later.length).fill(NO_MATCH);
  const [inEarlier, inLater] = [new Set(earlier), new Set(later)];
  const match = (was: number, is: number, count: number): void => {
    for (let step = 0; step < count; step++) matches[is + step] = was + step;
  };
  for (const { above, below, wasNext, wasPrevious } of gaps) {
    const [hasAbove, hasBelow] = [above.is >= 0, below.is < later.length];
    if (hasAbove) match(above.was, above.is, 1);
    const gap = later.subarray(above.is + 1, below.is);
    const wasAfter = earlier.subarray(above.was + 1, wasNext.was);
    if (wasNext === below && areSame(gap, wasAfter)) {
      match(above.was + 1, above.is + 1, gap.length);
      continue;
    }
    const [closing, opening] = [closingLines(gap, inEarlier), openingLines(gap)];
    if (hasAbove && areSame(closing, closingLines(wasAfter, inLater)))
      match(above.was + 1, above.is + 1, closing.length);
    if (hasBelow && areSame(opening, openingLines(earlier.subarray(wasPrevious.was + 1, below.was))))
      match(below.was - opening.length, below.is - opening.length, opening.length);
  }
  return matches;
}

/** For each line of `later`, its index in `earlier`, or `NO_MATCH` if it is new or that cannot be told. */
export function matchLines(earlier: Digests, later: Digests): Int32Array {
  return matchGaps(earlier, later, gapsOf(sureAnchorsOf(earlier, later)));
}

/** The indexes of the lines of `later` that are surely new: none of them can be an earlier line that has moved. */
export function newLines(earlier: Digests, later: Digests): number[] {
  const gaps = gapsOf(anchorsOf(earlier, later));
  const matches = matchGaps(earlier, later, gaps);
  const [matched, earlierCounts, laterCounts] = [new Set(matches), countsOf(earlier), countsOf(later)];
  const unmatchedBetween = (first: Anchor, last: Anchor): Digests =>
    earlier.subarray(first.was + 1, last.was).filter((_, step) => !matched.has(first.was + 1 + step));
  return gaps.flatMap(({ above, below, wasNext, wasPrevious }) => {
    const wasNearby = new Set([...unmatchedBetween(above, wasNext), ...unmatchedBetween(wasPrevious, below)]);
    return Array.from(later.subarray(above.is + 1, below.is)).flatMap((line, step) => {
      const index = above.is + 1 + step;
      const hasGrown = (laterCounts.get(line) ?? 0) > (earlierCounts.get(line) ?? 0);
      return matches[index] === NO_MATCH && hasGrown && !wasNearby.has(line) ? index : [];
    });
  });
}
