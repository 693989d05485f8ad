import type { Checkout } from './checkout';
import { gitFailure } from './failures';
import type { Git } from './git';
import { pathOf } from './names';
import { asCommit } from './objects';

/** The first that can merge with no working tree. */
const OLDEST_GIT = '2.38';
const PREFERRING_OURS = 'git merge-file --quiet --ours %A %O %B';

export interface Rehearsal {
  tree: string;
  conflicts: string[];
}

/** Merges two commits without touching a branch or a file. */
export async function rehearse(git: Git, ours: string, theirs: string): Promise<Rehearsal> {
  await git.require(OLDEST_GIT, 'Trying a merge');
  const shape = ['--write-tree', '--name-only', '--no-messages', '--allow-unrelated-histories', '-z'];
  const args = ['merge-tree', ...shape, ours, theirs];
  const finished = await git.run(args);
  const [tree, ...names] = finished.stdout.toString('latin1').split('\0').filter(Boolean);
  if (!tree) throw gitFailure(args, finished);
  // Some clashes between renamed folders name no file.
  return { tree, conflicts: finished.code !== 0 && names.length === 0 ? ['a renamed folder'] : names.map(pathOf) };
}

/**
 * A snapshot as it would be with these commits merged in. Lines that conflict stay as the snapshot has them, so that
 * their resolution counts as a change.
 */
export function withCommitsMerged(
  checkout: Checkout,
  snapshot: { tree: string; parents: string[] },
  commits: string[],
): Promise<string> {
  const { look, store, settings } = checkout;
  const drivers = [...settings.keys(), 'merge.recto.driver'].filter(
    (key) => /^merge\..+\.driver$/.test(key) && settings.get(key) !== 'true',
  );
  const git = look.withSettings({
    'merge.default': 'recto',
    ...Object.fromEntries(drivers.map((key) => [key, PREFERRING_OURS])),
  });
  return store.remember(['merged', snapshot, commits], async () => {
    let { tree, parents } = snapshot;
    for (const commit of commits) {
      const ours = await asCommit(checkout, tree, parents);
      [tree, parents] = [(await rehearse(git, ours, commit)).tree, [ours, commit]];
    }
    return tree;
  });
}
