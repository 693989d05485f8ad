import { join } from 'node:path';
import { LIMITS } from '@shared/limits';
import { gitFolderOf, gitRootOf } from '../../git/git-folder';
import { sweepObjects } from '../../git/snapshot-store';
import { extrasOf, objectsOf } from '../../git/snapshot-sweep';
import type { Snapshots } from '../../git/snapshots';
import { exists, listFolder } from '../../system/files/files';
import type { Review } from './review-files';

/** The snapshots that must be kept: the last round's, open comments', and those of reverts that are yet to be copied. */
function pinnedBy({ rounds, threads, findings, draft, reverts = [] }: Review): (string | undefined)[] {
  return [
    rounds.at(-1)?.tree,
    rounds.at(-1)?.details,
    ...[...threads.filter(({ isResolved }) => !isResolved), ...findings, ...draft.comments].map(
      ({ snapshot }) => snapshot,
    ),
    ...reverts.flatMap(({ before, after }) => [before, after]),
  ];
}

function rootsOf({ turns, rounds, reverts = [] }: Review): string[] {
  return [...turns, ...rounds, ...reverts].map(({ root }) => root);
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
      ...review.turns
        .slice(review.turns.length - Math.min(turnsKept, review.turns.length))
        .flatMap(({ start, end, outset }) => [start, end, outset?.details]),
    ])
    .filter((tree) => tree !== undefined);
  const kept = new Map<string, Set<string>>();
  for (const root of roots) {
    // The snapshots of a repository that has gone cannot be read, and go too.
    const checkout = gitRootOf(root) === root && (await exists(gitFolderOf(root))) && (await snapshots.open(root));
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
  const roots = new Set([...openRoots, ...reviews.flatMap(rootsOf)]);
  for (
    let turns: number = LIMITS.snapshotTurns;
    (await keepOnly(snapshots, reviews, roots, turns)) > limitBytes && turns > 0;
  )
    turns = Math.floor(turns / 3);
}
