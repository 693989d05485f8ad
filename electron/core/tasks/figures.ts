// Sums a task's standing and its review up for the Tasks view.
import type { TaskFigures } from '@shared/task';
import { isAncestor } from '../../git/checkout';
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

/** Gives what the task's record is to hold from now on. */
export async function figuresOf(
  task: TaskRecord,
  standing: Standing,
  review: CheckoutState,
): Promise<Pick<TaskRecord, 'figures' | 'ownCommit' | 'hasLanded'>> {
  const { work, footing } = standing;
  const { changes, ahead, tips, isInBase, base } = footing;
  const isEmpty = changes.length === 0 && !base.isOwn;
  const hasLanded = task.hasLanded || isInBase || (isEmpty && (await isOwnCommitInBase(task, standing)));
  const latest = tips.find(({ lacks }) => lacks > 0);
  const sum = (key: 'added' | 'removed'): number => changes.reduce((total, change) => total + change[key], 0);
  return {
    ownCommit: ahead > 0 && changes.length > 0 ? work.head : task.ownCommit,
    hasLanded,
    figures: {
      ahead,
      behind: latest?.lacks ?? 0,
      latest: latest && { name: latest.name, commit: latest.commit },
      files: changes.length,
      added: sum('added'),
      removed: sum('removed'),
      unread: (await unreadAmong(work.checkout, review, work.tree, changes)).length,
      openComments: review.threads.filter(({ isResolved }) => !isResolved).length,
      isLanded: isInBase || (isEmpty && hasLanded),
    },
  };
}
