import { join } from 'node:path';
import { LIMITS } from '@shared/limits';
import { gitFolderOf, gitRootOf } from '../../git/git-folder';
import { sweepObjects } from '../../git/snapshot-store';
import { extrasOf, objectsOf } from '../../git/snapshot-sweep';
import type { Snapshots } from '../../git/snapshots';
import { exists, listFolder } from '../../system/files/files';
import type { CheckoutState } from '../checkouts/checkout-state';

/** A checkout's review, with its draft's comments. */
type Review = Pick<CheckoutState, 'root' | 'turns' | 'rounds' | 'threads' | 'findings'> & {
  comments: { snapshot?: string }[];
};

/** The snapshots that must be kept: the last round's, and open comments'. */
function pinnedBy({ rounds, threads, findings, comments }: Review): (string | undefined)[] {
  const open = [...threads.filter(({ isResolved }) => !isResolved), ...findings, ...comments];
  return [rounds.at(-1)?.tree, rounds.at(-1)?.details, ...open.map(({ snapshot }) => snapshot)];
}

/** Gives the size of what is left. */
async function keepOnly(
  snapshots: Snapshots,
  reviews: Review[],
  roots: Set<string>,
  turnsKept: number,
): Promise<number> {
  const trees = reviews
    .flatMap((review) => [
      ...pinnedBy(review),
      ...[...Map.groupBy(review.turns, ({ sessionId }) => sessionId).values()]
        .flatMap((turns) => turns.slice(turns.length - Math.min(turnsKept, turns.length)))
        .flatMap(({ start, end, outset }) => [start, end, outset?.details]),
    ])
    .filter((tree) => tree !== undefined);
  const kept = new Map<string, Set<string>>();
  for (const root of roots) {
    // The snapshots of a repository that has gone cannot be read, and go too.
    const checkout =
      (await gitRootOf(root)) === root && (await exists(await gitFolderOf(root))) && (await snapshots.open(root));
    if (!checkout) continue;
    const ids = kept.get(checkout.store.folder) ?? new Set(await objectsOf(checkout, trees));
    for (const id of await extrasOf(checkout, trees)) ids.add(id);
    kept.set(checkout.store.folder, ids);
  }
  let bytes = 0;
  snapshots.forget();
  for (const folder of (await listFolder(snapshots.folder)).map((name) => join(snapshots.folder, name)))
    bytes += await sweepObjects(folder, kept.get(folder) ?? new Set());
  return bytes;
}

/** Removes the snapshots that nothing names, and then, while the rest are over the limit, the older turns'. */
export async function sweepSnapshots(
  snapshots: Snapshots,
  reviews: Review[],
  openRoots: string[],
  limitBytes: number = LIMITS.snapshotBytes,
): Promise<void> {
  const roots = new Set([...openRoots, ...reviews.map(({ root }) => root)]);
  for (
    let turns: number = LIMITS.snapshotTurns;
    (await keepOnly(snapshots, reviews, roots, turns)) > limitBytes && turns > 0;
  )
    turns = Math.floor(turns / 3);
}
