import { remembering } from '../system/scheduling';
import type { Checkout } from './checkout';
import { editsIn, type LineRange, linesOf, moveRange } from './line-ranges';
import type { Change } from './listing';
import { readBlob } from './objects';
import { hunksOf, listChanges } from './tree-diff';

/** A file, or some of its lines, in one snapshot. */
export interface Spot {
  tree: string;
  path: string;
  range?: LineRange;
}

export interface FollowedSpot extends Spot {
  fate: 'unchanged' | 'changed' | 'gone';
}

const listings = remembering<Change[]>(16);
const followed = remembering<FollowedSpot>(2000);
/** These two are keyed by a file's contents before and after, so they still hold when only other files have changed. */
const followedInFile = remembering<Pick<FollowedSpot, 'range' | 'fate'>>(2000);
const edits = remembering<ReturnType<typeof editsIn>>(200);

/** Where these lines start, if they are there exactly once. */
function onlyStartOf(wanted: string[], lines: string[]): number | undefined {
  const starts = lines.flatMap((_, start) => (wanted.every((line, at) => lines[start + at] === line) ? start : []));
  return starts.length === 1 ? starts[0] : undefined;
}

/** To a diff, lines that were moved whole are removed here and added there. */
async function findMoved(checkout: Checkout, ids: string[], { start, end }: LineRange): Promise<LineRange | undefined> {
  const [before = [], after = []] = await Promise.all(
    ids.map(async (id) => linesOf((await readBlob(checkout, id)).toString('latin1'))),
  );
  const wanted = before.slice(start, end);
  const found = wanted.length > 0 && onlyStartOf(wanted, before) === start ? onlyStartOf(wanted, after) : undefined;
  return found === undefined ? undefined : { start: found, end: found + wanted.length };
}

/** What became of a spot by another snapshot. It throws if either has expired. */
export function followSpot(checkout: Checkout, { tree: from, path, range }: Spot, tree: string): Promise<FollowedSpot> {
  return followed([from, path, range, tree], async () => {
    const changes = from === tree ? [] : await listings([from, tree], () => listChanges(checkout, { from, to: tree }));
    const change = changes.find((each) => (each.oldPath ?? each.path) === path);
    if (!change) return { tree, path, range, fate: 'unchanged' };
    const { before, after, kind } = change;
    if (!after) return { tree, path, fate: 'gone' };
    if (!range || !before || kind !== 'text') return { tree, path: change.path, fate: 'changed' };
    const ids = [before.id, after.id];
    const now = await followedInFile([ids, range], async () => {
      const made = await edits(ids, async () => editsIn(await hunksOf(checkout, change, { context: 0 })));
      const { isChanged, ...shifted } = moveRange(range, made);
      const moved = isChanged ? await findMoved(checkout, ids, range) : shifted;
      return { range: moved ?? shifted, fate: moved ? 'unchanged' : 'changed' };
    });
    return { tree, path: change.path, ...now };
  });
}
