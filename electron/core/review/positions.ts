import type { ChangesComment } from '@shared/answering';
import type { Fate, Position, Thread } from '@shared/review';
import type { Checkout } from '../../git/checkout';
import { type FollowedSpot, followSpot, type Spot } from '../../git/follow-lines';
import { type LineRange, linesOf } from '../../git/line-ranges';
import type { Comparison } from '../../git/listing';
import { visibleText } from '../../git/text';
import { readFilesIn } from '../../git/tree-files';
import { remembering } from '../../system/scheduling';

const EXCERPT_LINES = 8;

/** What a comment was written on. `side` is "old" for lines that were shown as removed. */
interface Commented {
  spot: Spot;
  side?: string;
}

const excerpts = remembering<string[]>(2000);

export function spotOfComment({ file, line, endLine = line, snapshot }: Partial<ChangesComment>): Spot | undefined {
  if (!file || !snapshot) return undefined;
  return { tree: snapshot, path: file, range: line && endLine ? { start: line - 1, end: endLine } : undefined };
}

export function spotOfThread({ file, lines, snapshot }: Thread): Spot | undefined {
  return file === undefined ? undefined : { tree: snapshot, path: file, range: lines };
}

/** Undefined if a snapshot has expired. */
export function follow(checkout: Checkout, spot: Spot, tree: string): Promise<FollowedSpot | undefined> {
  return followSpot(checkout, spot, tree).catch(() => undefined);
}

export async function fateOf(checkout: Checkout, thread: Thread, tree: string): Promise<Fate> {
  const spot = spotOfThread(thread);
  if (!spot) return thread.snapshot === tree ? 'unchanged' : 'changed';
  return (await follow(checkout, spot, tree))?.fate ?? 'unknown';
}

/** Each spot's lines, with their line ends. None if it has no range, or its file cannot be read. */
export function linesAt(checkout: Checkout, spots: Spot[]): Promise<string[][]> {
  const unread: Spot[] = [];
  // Begun only when `unread` is complete, so that one git reads them all.
  const files = Promise.resolve().then(() => readFilesIn(checkout, unread));
  const read = async (spot: Spot): Promise<string[]> => {
    const at = unread.push(spot) - 1;
    const bytes = (await files)[at];
    if (!bytes) throw new Error(`${spot.path} cannot be read.`);
    return linesOf(visibleText(bytes)).slice(spot.range?.start, spot.range?.end);
  };
  return Promise.all(
    spots.map(async ({ tree, path, range }) =>
      range ? excerpts([tree, path, range], () => read({ tree, path, range })).catch(() => []) : [],
    ),
  );
}

/** The lines that are shown above a comment. Lines that have gone are marked by the one before them. */
function excerptRangeOf(range: LineRange): LineRange {
  const end = Math.max(1, range.end);
  return { start: Math.max(0, Math.min(range.start, end - 1), end - EXCERPT_LINES), end };
}

/** Either the line among the removed ones, or the range of the excerpt among the new ones. */
async function locate(
  checkout: Checkout,
  { spot, side }: Commented,
  { from, to }: Comparison,
): Promise<Spot & { removedLine?: number }> {
  const [before, after] = await Promise.all([
    side === 'old' ? follow(checkout, spot, from) : undefined,
    follow(checkout, spot, to),
  ]);
  if (before?.fate === 'unchanged' && before.range && after?.fate !== 'unchanged')
    return { tree: to, path: after?.path ?? before.path, removedLine: before.range.end };
  return { tree: to, path: (after ?? spot).path, range: after?.range && excerptRangeOf(after.range) };
}

/** Where each comment is among the changes from one snapshot to another. */
export async function positionsOf(checkout: Checkout, comments: Commented[], shown: Comparison): Promise<Position[]> {
  const located = [];
  for (const comment of comments) located.push(await locate(checkout, comment, shown));
  const lines = await linesAt(checkout, located);
  return located.map(({ path: file, range, removedLine }, at) => {
    const excerpt = lines[at] ?? [];
    if (removedLine !== undefined) return { file, line: removedLine, side: 'old', excerpt };
    return { file, line: range && excerpt.length > 0 ? range.start + excerpt.length : undefined, side: 'new', excerpt };
  });
}
