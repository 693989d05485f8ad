// Sums a task's standing and its review up for the Tasks view.
import type { TaskFigures } from '@shared/task';
import { isAncestor } from '../../git/checkout';
import { hasAllOf } from '../../git/landed';
import type { CheckoutState } from '../checkouts/checkout-state';
import { unreadAmong } from '../checkouts/unread';
import type { Standing } from './standings';
import type { TaskRecord } from './task-records';

export const NO_FIGURES: TaskFigures = {
  ahead: 0,
  behind: 0,
  files: 0,
  added: 0,
  removed: 0,
  unread: 0,
  openComments: 0,
  isLanded: false,
};

/**
 * A task with no changes has either landed or done nothing yet. It has landed if the base has a commit of its own. The
 * branch's reflog knows of those that were made and merged while Recto was not looking.
 */
async function isOwnCommitInBase({ ownCommit }: TaskRecord, { work, footing }: Standing): Promise<boolean> {
  const { checkout, name } = work;
  const listing = ['log', '--walk-reflogs', '--no-show-signature', '--format=%H %gs', `refs/heads/${name}`, '--'];
  const lastMade = /^(\w+) (commit( \(amend\))?|cherry-pick|revert|am):/m.exec(
    (await checkout.look.ask(listing)) ?? '',
  );
  for (const commit of new Set([ownCommit, lastMade?.[1]]))
    if (commit && (await isAncestor(checkout, commit, footing.base.commit))) return true;
  return false;
}

/** Whether the base has what the task has committed, under other commits. */
async function isHeadInBase({ work, footing }: Standing): Promise<boolean> {
  if (footing.ahead === 0) return false;
  for (const tip of footing.tips.filter(({ lacks }) => lacks > 0))
    if (await hasAllOf(work.checkout, tip.commit, work.head, true)) return true;
  return false;
}

/** Gives what the task's record is to hold from now on. */
export async function figuresOf(
  task: TaskRecord,
  standing: Standing,
  review: CheckoutState,
): Promise<Pick<TaskRecord, 'figures' | 'ownCommit' | 'hasLanded' | 'landed'>> {
  const { work, footing } = standing;
  const { changes, ahead, tips, isInBase, base } = footing;
  const isEmpty = changes.length === 0 && !base.isOwn;
  const isSpent = isEmpty || (task.keptBack === work.tree && work.head === base.commit && !base.isOwn);
  const isSquashed = await isHeadInBase(standing);
  const hasLanded = task.hasLanded || isInBase || isSquashed || (isSpent && (await isOwnCommitInBase(task, standing)));
  // Of a base that has diverged, the user's unpushed commits are not brought into a task that follows the remote's.
  const [latest] = tips.slice(0, 1).filter(({ lacks }) => lacks > 0);
  const sum = (key: 'added' | 'removed'): number => changes.reduce((total, change) => total + change[key], 0);
  return {
    ownCommit: ahead > 0 && changes.length > 0 ? work.head : task.ownCommit,
    hasLanded,
    landed: isSquashed ? { commit: work.head, base: base.name } : task.landed,
    figures: {
      ahead,
      behind: latest?.lacks ?? 0,
      latest: latest && { name: latest.name, commit: latest.commit },
      files: changes.length,
      added: sum('added'),
      removed: sum('removed'),
      unread: (await unreadAmong(work.checkout, review, work.tree, changes)).length,
      openComments: review.threads.filter(({ isResolved }) => !isResolved).length,
      isLanded: isInBase || (isSpent && hasLanded),
      leftOut: isSpent && hasLanded && !isInBase && !isEmpty ? changes.length : undefined,
    },
  };
}
