// Finds where a thread, which a reviewer wrote on some commit, stands among the changes on show.
import { QUOTED_LINES, quoteOf } from '@shared/review';
import type { PlacedThread, ReviewerThread } from '@shared/reviewers';
import { forkPointFrom } from '../../git/base';
import { type Checkout, commitsNamed } from '../../git/checkout';
import type { Spot } from '../../git/follow-lines';
import { follow, linesAt, positionsOf, spotOfComment } from '../review/positions';

/** The changes on show run `from` one snapshot `to` another, and `tree` is the files now. */
export interface Shown {
  from: string;
  to: string;
  tree: string;
}

type Anchor = PlacedThread['anchor'];

/** For each commit that is here, the version that each side of its diff shows. */
type Sides = Map<string, { new: string; old?: string }>;

async function sidesOf(checkout: Checkout, threads: ReviewerThread[], base: string): Promise<Sides> {
  const commitsIn = (some: ReviewerThread[]): string[] => [
    ...new Set(some.flatMap(({ commit, latest }) => [commit ?? [], latest?.commit ?? []].flat())),
  ];
  const [all, withOldSide] = [commitsIn(threads), commitsIn(threads.filter(({ side }) => side === 'old'))];
  const sides: Sides = new Map();
  for (const commit of all.length > 0 ? await commitsNamed(checkout, all) : []) {
    if (!commit) continue;
    const old = withOldSide.includes(commit) ? await forkPointFrom(checkout, base, commit) : undefined;
    // Once the base has the commit itself, git no longer knows where the two parted.
    sides.set(commit, { new: commit, old: old === commit ? undefined : old });
  }
  return sides;
}

/** Undefined if neither the commit that it was written on nor the latest is here. */
function anchorOf(thread: ReviewerThread, sides: Sides): Anchor | undefined {
  const { file, side = 'new' } = thread;
  for (const { commit = '', line, endLine = line } of [thread, ...(thread.latest ? [thread.latest] : [])]) {
    const snapshot = sides.get(commit)?.[side];
    if (snapshot) return { quote: '', file, snapshot, ...(line && { line, endLine, side }) };
  }
  return undefined;
}

function isInCheckout(file: string): boolean {
  return file.split(/[\\/]/).every((segment) => !['', '.', '..'].includes(segment));
}

/** A thread about the whole pull request, or on a commit that is not here. */
function withoutSpot(thread: ReviewerThread, shown: Shown): PlacedThread {
  const { file } = thread;
  if (!file || !isInCheckout(file)) return { ...thread, fate: 'unchanged', anchor: { quote: '' } };
  return {
    ...thread,
    position: { file, side: 'new', excerpt: [] },
    fate: thread.line ? 'unknown' : 'unchanged',
    anchor: { quote: '', file, snapshot: shown.to },
  };
}

function quotedPartOf({ range, ...file }: Spot): Spot {
  return { ...file, range: range && { start: range.start, end: Math.min(range.end, range.start + QUOTED_LINES) } };
}

/** `base` is the name of the pull request's base. */
export async function placeThreads(
  checkout: Checkout,
  threads: ReviewerThread[],
  base: string,
  shown: Shown,
): Promise<PlacedThread[]> {
  const sides = await sidesOf(checkout, threads, base);
  const anchored = threads.flatMap((thread) => {
    const anchor = isInCheckout(thread.file ?? '') ? anchorOf(thread, sides) : undefined;
    const spot = anchor && spotOfComment(anchor);
    return anchor && spot ? { thread, anchor, spot, side: anchor.side } : [];
  });
  const [positions, quoted] = await Promise.all([
    positionsOf(checkout, anchored, shown),
    linesAt(
      checkout,
      anchored.map(({ spot }) => quotedPartOf(spot)),
    ),
  ]);
  const placed = new Map<ReviewerThread, PlacedThread>();
  for (const [at, { thread, anchor, spot, side }] of anchored.entries())
    placed.set(thread, {
      ...thread,
      position: positions[at],
      // Lines that the pull request removes differ from the base's by their nature, which does not make the thread outdated.
      fate: side === 'old' ? 'unchanged' : ((await follow(checkout, spot, shown.tree))?.fate ?? 'unknown'),
      anchor: { ...anchor, quote: quoteOf(quoted[at] ?? []) },
    });
  return threads.map((thread) => placed.get(thread) ?? withoutSpot(thread, shown));
}
