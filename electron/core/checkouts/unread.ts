import { type ChangedFile, viewedKey } from '@shared/review';
import type { Checkout } from '../../git/checkout';
import { differencesBetween } from '../../git/listing';
import { pathOf } from '../../git/names';
import type { CheckoutState } from './checkout-state';

/**
 * The changed files that the user has yet to read as they are in `tree`. A file has been read if it is marked as
 * viewed, or if it has not changed since the last round and has no open comment.
 */
export async function unreadAmong<File extends ChangedFile>(
  checkout: Checkout,
  { viewed, rounds, threads }: CheckoutState,
  tree: string,
  files: File[],
): Promise<File[]> {
  const marks = new Set(viewed);
  const unmarked = files.filter((file) => !marks.has(viewedKey(file)));
  const round = rounds.at(-1);
  // The round's snapshot may have expired.
  const since = round && unmarked.length > 0 && (await differencesBetween(checkout, round.tree, tree).catch(() => {}));
  if (!since) return unmarked;
  const pending = new Set([
    ...since.map(({ name }) => pathOf(name)),
    ...threads.flatMap(({ file, isResolved }) => (file && !isResolved ? file : [])),
  ]);
  return unmarked.filter(({ path }) => pending.has(path));
}
