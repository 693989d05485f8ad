import type { ChangesComment } from '@shared/answering';
import { conversationKey } from '@shared/page';
import type { Scope } from '@shared/review';
import type { Base } from '../../git/base';
import { commitsIn } from '../../git/branch-commits';
import { type Checkout, checkoutsOf } from '../../git/checkout';
import { withCommitsMerged } from '../../git/merges';
import { isKept } from '../../git/objects';
import { ownStartOf } from '../../git/own-work';
import type { CheckoutState, Turn } from '../checkouts/checkout-state';
import { isAgent } from '../sessions/lead';
import type { Session } from '../sessions/session';

export const EXPIRED =
  'has expired: snapshots are a cache, and the repository’s own clean-up can take what they borrow.';

/** A checkout as it is now, and what has been said of it. */
export interface Standing {
  session: Session;
  checkout: Checkout;
  review: CheckoutState;
  /** The draft's comments. */
  comments: ChangesComment[];
  base: Base;
  tree: string;
  /** `tree` is the last snapshot, and may be out of date. */
  isEarly?: boolean;
}

/** The two ends of a scope. */
export interface Span {
  name: string;
  from: string;
  to: string;
  /** The details of the snapshot that `from` is, or was made from. */
  details?: string;
  notes: string[];
  turn?: Turn;
}

export function isTurnOf({ id, conversations }: Session, { sessionId, conversation }: Turn): boolean {
  return sessionId === id || conversations.some((each) => conversationKey(each) === conversation);
}

async function sinceReview(standing: Standing): Promise<Span> {
  const { checkout, base, tree: to } = standing;
  const round = standing.review.rounds.at(-1);
  if (!round)
    return { name: base.name, from: base.commit, to, notes: ['You have sent no review yet, so this is everything.'] };
  const span = {
    name: `round ${standing.review.rounds.length}`,
    from: round.tree,
    to,
    details: round.details,
    notes: [],
  };
  if (!(await isKept(checkout, round.tree))) throw new Error(`The snapshot of your last review ${EXPIRED}`);
  if (base.isOwn || base.commit === round.base) return span;
  // After a rebase or a merge, what the base has gained is not the agent's work, and need not be read.
  const reviewed = { tree: round.tree, parents: [round.base] };
  const from = await withCommitsMerged(checkout, reviewed, [base.commit]).catch(() => undefined);
  return from
    ? { ...span, from }
    : { ...span, notes: [`${base.name} has moved since, and what it gained is in this too.`] };
}

async function ofTurn({ session, checkout, review, base, tree }: Standing, number: number | undefined): Promise<Span> {
  const { turns } = review;
  const turn = number
    ? turns.find((each) => each.number === number)
    : (turns.findLast((each) => isTurnOf(session, each)) ?? turns.at(-1));
  if (!turn) {
    const { name } = session.agent;
    const lack = isAgent(session)
      ? `${name} has had no turn in this checkout yet.`
      : `${name} does not tell Recto of its turns.`;
    throw new Error(number ? `Turn ${number} ${EXPIRED}` : lack);
  }
  const [from, to] = [turn.start, turn.isUnderWay ? tree : turn.end];
  if (!from || !to)
    throw new Error(`Turn ${turn.number} has no snapshot: ${turn.lack ?? 'none could be taken at its end'}.`);
  if (!(await isKept(checkout, from)) || !(await isKept(checkout, to)))
    throw new Error(`The snapshot of turn ${turn.number} ${EXPIRED}`);
  const { outset, isUnderWay, isLate } = turn;
  const { start, hasBrought } =
    isUnderWay && outset
      ? await ownStartOf(checkout, { start: from, end: to, outset, base })
      : { start: from, hasBrought: turn.hasBrought };
  const notes = [
    ...(isLate ? ['This turn ended while Recto was not running, so edits made after it may be in it.'] : []),
    ...(hasBrought
      ? [
          `Commits came in during this turn, from ${base.isOwn ? 'elsewhere' : base.name}. What they changed is left out.`,
        ]
      : []),
  ];
  return { name: `turn ${turn.number}`, from: start, to, details: outset?.details, notes, turn };
}

async function ofCommit({ checkout }: Standing, id = 'HEAD'): Promise<Span> {
  const [commit] = await commitsIn(checkout, ['--max-count=1', id]);
  if (!commit) throw new Error('This repository does not have that commit.');
  const name = commit.id.slice(0, 7);
  return { name, from: commit.parent ?? checkout.emptyTree, to: commit.id, notes: [`${name}: ${commit.subject}`] };
}

/** Someone who chooses the branch of another task may expect to see how the two working trees differ. */
async function noteOnChosenBase({ checkout, review, base }: Standing): Promise<string[]> {
  if (base.isOwn || review.base !== base.name) return [];
  const [, ...worktrees] = await checkoutsOf(checkout);
  if (!worktrees.some(({ branch }) => branch === base.name)) return [];
  return [
    `These are the changes here since this branch parted from ${base.name}. The work there since then, committed or not, is not compared.`,
  ];
}

/** Throws why the scope cannot be shown. */
export async function spanOf(standing: Standing, { since, turn, commit }: Scope): Promise<Span> {
  if (since === 'commit') return ofCommit(standing, commit);
  if (since === 'turn') return ofTurn(standing, turn);
  if (since === 'review') return sinceReview(standing);
  const { base, tree } = standing;
  const notes = base.gone
    ? [`${base.gone} is gone, so this is against ${base.name}.`]
    : await noteOnChosenBase(standing);
  return { name: base.name, from: base.commit, to: tree, notes };
}
