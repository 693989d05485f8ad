import { remembering } from '../system/scheduling';
import type { Checkout } from './checkout';
import { gitFailure } from './git';
import { pathOf } from './names';

/** The first that can merge with no working tree. */
const OLDEST_GIT = '2.38';

/** Fixed, so that the same snapshot gives the same commit, and so that the user need have set no name. */
const AUTHOR = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'Recto'],
    [`GIT_${role}_EMAIL`, 'recto@localhost'],
    [`GIT_${role}_DATE`, '@4000000000 +0000'],
  ]),
);

export interface Rehearsal {
  tree: string;
  conflicts: string[];
}

const rehearsals = remembering<Rehearsal>(1000);

/** A snapshot as a commit, which is kept with the snapshots and is on no branch. */
export function asCommit({ look }: Checkout, tree: string, parents: string[]): Promise<string> {
  const args = ['commit-tree', '--no-gpg-sign', '-m', 'Snapshot', ...parents.flatMap((parent) => ['-p', parent]), tree];
  return look.text(args, { variables: AUTHOR });
}

/** Merges two commits without touching a branch or a file. */
export function rehearse({ look }: Checkout, ours: string, theirs: string): Promise<Rehearsal> {
  return rehearsals([ours, theirs], async () => {
    await look.require(OLDEST_GIT, 'Trying a merge');
    const args = [
      'merge-tree',
      '--write-tree',
      '--name-only',
      '--no-messages',
      '--allow-unrelated-histories',
      '-z',
      ours,
      theirs,
    ];
    const finished = await look.run(args);
    const [tree, ...names] = finished.stdout.toString('latin1').split('\0').filter(Boolean);
    if (!tree) throw gitFailure(args, finished);
    // Some clashes between renamed folders name no file.
    return { tree, conflicts: finished.code !== 0 && names.length === 0 ? ['a renamed folder'] : names.map(pathOf) };
  });
}
