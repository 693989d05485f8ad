import type { ChangesComment } from '@shared/answering';
import type { Fate, Position, Thread } from '@shared/review';
import type { Checkout } from '../../git/checkout';
import { type FollowedSpot, followSpot, type Spot } from '../../git/follow-lines';
import { linesOf } from '../../git/line-ranges';
import { visibleText } from '../../git/text';
import { readFileIn } from '../../git/tree-diff';
import { remembering } from '../../system/scheduling';

const EXCERPT_LINES = 8;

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

/** From `start` up to `end`, each with its line end. None if the file cannot be read. */
export function linesAt(checkout: Checkout, { tree, path }: Spot, start: number, end: number): Promise<string[]> {
  return excerpts([tree, path, start, end], async () =>
    linesOf(visibleText(await readFileIn(checkout, tree, path))).slice(start, end),
  ).catch(() => []);
}

async function positionAt(checkout: Checkout, { tree, path, range }: Spot): Promise<Position> {
  if (!range) return { file: path, side: 'new', excerpt: [] };
  // Lines that have gone are marked by the one before them.
  const line = Math.max(1, range.end);
  const start = Math.max(0, Math.min(range.start, line - 1), line - EXCERPT_LINES);
  const excerpt = await linesAt(checkout, { tree, path }, start, line);
  return { file: path, line: excerpt.length > 0 ? start + excerpt.length : undefined, side: 'new', excerpt };
}

/** Where a spot is among the changes from one snapshot to another. */
export async function positionOf(
  checkout: Checkout,
  spot: Spot,
  { from, to }: { from: string; to: string },
  isOnRemovedLines = false,
): Promise<Position> {
  const [before, after] = await Promise.all([
    isOnRemovedLines ? follow(checkout, spot, from) : undefined,
    follow(checkout, spot, to),
  ]);
  if (before?.fate === 'unchanged' && before.range && after?.fate !== 'unchanged')
    return { file: after?.path ?? before.path, line: before.range.end, side: 'old', excerpt: [] };
  return positionAt(checkout, after ?? { ...spot, range: undefined });
}
