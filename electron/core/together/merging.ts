// Merges tasks' work onto their base, with no branch or file touched.
import { nameFiles } from '@shared/task';
import type { Checkout } from '../../git/checkout';
import { rehearse } from '../../git/merges';
import { asCommit } from '../../git/objects';

export class Clash extends Error {
  constructor(readonly files: string[]) {
    super(`They conflict in ${nameFiles(files)}.`);
  }
}

export interface Merged {
  commit: string;
  tree: string;
}

/** Merges each of `others` into `start`, in order. It throws a `Clash` at the first conflict. */
export async function mergeAll(checkout: Checkout, start: string, others: string[]): Promise<Merged> {
  const { look, store } = checkout;
  const tree = await store.remember(['tree of', start], () => look.text(['rev-parse', `${start}^{tree}`]));
  let merged = { commit: start, tree };
  for (const other of others) {
    const { commit } = merged;
    const rehearsal = await store.remember(['rehearsal', commit, other], () => rehearse(look, commit, other));
    if (rehearsal.conflicts.length > 0) throw new Clash(rehearsal.conflicts);
    merged = { commit: await asCommit(checkout, rehearsal.tree, [commit, other]), tree: rehearsal.tree };
  }
  return merged;
}
