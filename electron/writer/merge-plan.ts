// Works out what landing a task does to its base, for a merge, a squash and a rebase.
import type { Landed, MergeOrder } from '@shared/landing';
import { nameFiles } from '@shared/task';
import { type Checkout, isAncestor } from '../git/checkout';
import { hasAllOf } from '../git/landed';
import { differencesBetween } from '../git/listing';
import type { Rehearsal } from '../git/merges';
import { type Tip, tipsOfBase } from '../git/upstream';
import type { Act } from './acts';
import { refusedByGit, unfitToLand, unsharedSubmoduleStop } from './landing-checks';
import { hasMerges, rehearseInEarnest, replay } from './new-commits';
import { stopped, type Tools } from './tools';

export const NOTHING = 'Nothing was merged.';

export interface MergePlan {
  /** What the base will hold. */
  tree: string;
  /** For a squash: the parent of its commit. */
  squashOnto?: string;
  /** For a rebase: the last of the replayed commits, to which the base goes forward. */
  rebased?: string;
  /** The remote's branch whose commits the base takes as they are, before those of the task. */
  caughtUpWith?: string;
}

export function subjectOf({ branch, base, method }: MergeOrder): string {
  return `${branch} into ${base}${{ merge: '', squash: ', squashed', rebase: ', rebased' }[method ?? 'merge']}`;
}

/** The latest of the remote's commits that the task has, if the base lacks some. They are not the task's own. */
async function takenFrom(checkout: Checkout, remote: Tip, { commit, baseCommit }: MergeOrder): Promise<string[]> {
  const forks = (await checkout.look.ask(['merge-base', '--all', commit, remote.commit]))?.split('\n') ?? [];
  const isInBase = await Promise.all(forks.map((fork) => isAncestor(checkout, fork, baseCommit)));
  return forks.filter((_, at) => !isInBase[at]);
}

/** The commit that has those `taken` from the remote, and to which the base can go forward. */
async function forwardTo(
  checkout: Checkout,
  remote: Tip,
  taken: string[],
  { branch, base, baseCommit }: MergeOrder,
): Promise<string | Landed> {
  for (const commit of [...(taken.length === 1 ? taken : []), remote.commit])
    if (await isAncestor(checkout, baseCommit, commit)) return commit;
  return stopped(
    `${branch} has commits of ${remote.name} that ${base} lacks, and ${base} has commits that ${remote.name} lacks. ${NOTHING} Pull ${remote.name} into ${base} first, or land with a merge, which rewrites no commit.`,
  );
}

async function planRebase(
  tools: Tools,
  act: Act,
  checkout: Checkout,
  order: MergeOrder,
  { onto, rehearsal }: { onto: string; rehearsal: Rehearsal },
): Promise<MergePlan | Landed> {
  const { branch, commit, base } = order;
  if ((await isAncestor(checkout, onto, commit)) && !(await hasMerges(checkout, onto, commit)))
    return { tree: rehearsal.tree, rebased: commit };
  const subject = subjectOf(order);
  const replayed = await replay(tools, act, checkout, { kind: 'merge', subject, commit, onto, rehearsal });
  const advice = `${NOTHING} Squash instead: as a whole, ${branch} fits ${base}.`;
  switch (replayed.outcome) {
    case 'made':
      return replayed.commit === onto
        ? stopped(`${base} has all of ${branch} already.`)
        : { tree: replayed.tree, rebased: replayed.commit };
    case 'conflict':
      return stopped(
        `The commit ${replayed.culprit} conflicts with ${base} in ${nameFiles(replayed.files)}. ${advice}`,
      );
    case 'incomplete':
      return stopped(`A merge in ${branch} has changes of its own, which a rebase would drop. ${advice}`);
    case 'refused':
      return refusedByGit(act, NOTHING);
  }
}

/** Gives why the task cannot land, if it cannot. `host` is the checkout that has the base. */
export async function planMerge(
  tools: Tools,
  act: Act,
  checkout: Checkout,
  host: Checkout | undefined,
  order: MergeOrder,
): Promise<MergePlan | Landed> {
  const { branch, commit, base, baseCommit, accepted, method = 'merge' } = order;
  if (method === 'squash' && !order.message?.trim()) return stopped(`A squash needs a message. ${NOTHING}`);
  const { remote, unpulled } = await tipsOfBase(checkout, base);
  const ahead = unpulled > 0 ? remote : undefined;
  for (const tip of [{ name: base, commit: baseCommit }, ...(ahead ? [ahead] : [])])
    if (await hasAllOf(checkout, tip.commit, commit)) return stopped(`${tip.name} has all of ${branch} already.`);
  const taken = ahead ? await takenFrom(checkout, ahead, order) : [];
  const onto =
    ahead && taken.length > 0 && method !== 'merge' ? await forwardTo(checkout, ahead, taken, order) : baseCommit;
  if (typeof onto !== 'string') return onto;

  const rehearsal = await rehearseInEarnest(host ?? checkout, onto, commit, { isForUse: method === 'squash' });
  const { tree, conflicts } = rehearsal;
  const caughtUpWith = onto === baseCommit ? undefined : ahead?.name;
  const other = caughtUpWith ?? base;
  if (conflicts.length > 0)
    return stopped(`It conflicts with ${other} in ${nameFiles(conflicts)}. ${NOTHING}`, {
      request: `This branch conflicts with ${other} in ${nameFiles(conflicts, 20)}. Merge ${other} into it, resolve the conflicts so that both sides' work is kept, and commit.`,
    });
  const unfit =
    (await unfitToLand(checkout, { parents: [...new Set([onto, ...taken])], tree, accepted }, NOTHING)) ??
    (await unsharedSubmoduleStop(checkout, { from: onto, to: tree, accepted }, NOTHING));
  if (unfit) return unfit;
  if (method === 'merge') return { tree };
  if (method === 'rebase') {
    const plan = await planRebase(tools, act, checkout, order, { onto, rehearsal });
    return 'summary' in plan ? plan : { ...plan, caughtUpWith };
  }
  if ((await differencesBetween(checkout, onto, tree)).length === 0)
    return stopped(`${branch} changes no file of ${other}, so there is nothing to squash.`);
  return { tree, squashOnto: onto, caughtUpWith };
}
