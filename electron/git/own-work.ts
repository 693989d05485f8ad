// Not all that changes during a turn is the turn's work. This moves the turn's start, so that the rest is in no diff.
import { join } from 'node:path';
import { ObjectId } from '@shared/ids';
import { z } from 'zod';
import type { Base } from './base';
import { type Checkout, headsOf } from './checkout';
import { ignoredIn, isAmongIgnored } from './dirty-files';
import { statsOf } from './file-stats';
import { differencesBetween } from './listing';
import { withCommitsMerged } from './merges';
import { pathOf } from './names';
import { asCommit, editTree, realCommitOf, type TreeEntry } from './objects';
import { type Details, readDetails } from './snapshot-details';
import { SUBMODULE_MODE } from './stand-in';

/** The entries of HEAD's reflog that only move it to a commit which was made elsewhere. */
const MOVES_ONLY = /^(checkout|reset): |^(merge|pull|rebase)[^:]*(: fast-forward|\((start|finish|abort)\):)/i;
const REFLOG_ENTRIES = 2000;

/** How a checkout stood when a turn began, beside its snapshot. */
export const Outset = z.object({
  at: z.number(),
  heads: z.array(ObjectId),
  baseName: z.string(),
  details: ObjectId,
});
export type Outset = z.infer<typeof Outset>;

/** Undefined if the checkout keeps no reflog. */
async function commitsMadeSince({ look }: Checkout, time: number): Promise<Set<string> | undefined> {
  const shape = [`--max-count=${REFLOG_ENTRIES}`, '--no-show-signature', '--date=unix', '--format=%H %gd %gs'];
  const log = await look.ask(['log', '--walk-reflogs', ...shape, 'HEAD']);
  if (!log) return undefined;
  const entries = [...log.matchAll(/^(\w+) \S*\{(\d+)\} (.*)$/gm)];
  const made = entries.filter(([, , at, how = '']) => Number(at) >= Math.floor(time / 1000) && !MOVES_ONLY.test(how));
  return new Set(made.map(([, id = '']) => id));
}

/** The newest commits that have come in from the base since `outset`, and that hold none of the checkout's own. */
async function commitsBrought(checkout: Checkout, outset: Outset, base: Base): Promise<string[]> {
  const heads = await headsOf(checkout);
  if (base.name !== outset.baseName || heads.join() === outset.heads.join() || outset.heads.length === 0) return [];
  const own = await commitsMadeSince(checkout, outset.at);
  if (!own && base.isOwn) return [];
  const range = [...(base.isOwn ? heads : [base.commit]), '--not', ...outset.heads];
  const [holdOwn, newest] = [new Set<string>(), new Set<string>()];
  for (const line of await checkout.look.lines(['rev-list', '--parents', '--topo-order', '--reverse', ...range])) {
    const [id = '', ...parents] = line.split(' ');
    if (own?.has(id) || parents.some((parent) => holdOwn.has(parent))) holdOwn.add(id);
    else {
      newest.add(id);
      for (const parent of parents) newest.delete(parent);
    }
  }
  return [...newest];
}

/** Gives `from` with the files that only came into git's sight, and without those that only went out of it. */
async function withSameFilesInSight(
  checkout: Checkout,
  [from, to]: [string, string],
  details: Details,
  prefix = '',
): Promise<string> {
  const entries: TreeEntry[] = [];
  let ignoredNow: Promise<Set<string>> | undefined;
  const isOnlyIgnored = async (name: string): Promise<boolean> => {
    if (!(await statsOf(checkout.root, name))) return false;
    ignoredNow ??= ignoredIn(checkout).then((names) => new Set(names));
    return isAmongIgnored(await ignoredNow, name);
  };
  for (const { name, before, after } of await differencesBetween(checkout, from, to)) {
    if (!before && isAmongIgnored(details.ignored, prefix + name)) entries.push({ name, version: after });
    else if (!after && (await isOnlyIgnored(name))) entries.push({ name });
    else if (before && after?.mode === SUBMODULE_MODE && checkout.submodules.some((each) => each.name === name)) {
      const [was, is] = await Promise.all([before, after].map(({ id }) => realCommitOf(checkout, id)));
      if (!was || !is) continue;
      const inner = await checkout.open(join(checkout.root, pathOf(name)));
      const tree = await withSameFilesInSight(inner, [before.id, after.id], details, `${prefix}${name}/`);
      if (tree !== before.id)
        entries.push({ name, version: { mode: SUBMODULE_MODE, id: await asCommit(inner, tree, [was]) } });
    }
  }
  return editTree(checkout, from, entries);
}

/**
 * The snapshot to measure a turn's own work from. `end` must be the checkout as it is now.
 * `hasBrought` tells whether commits from the base were left out.
 */
export async function ownStartOf(
  checkout: Checkout,
  { start, end, outset, base }: { start: string; end: string; outset: Outset; base: Base },
): Promise<{ start: string; hasBrought: boolean }> {
  if (start === end) return { start, hasBrought: false };
  const [brought, details] = await Promise.all([
    commitsBrought(checkout, outset, base),
    readDetails(checkout, outset.details),
  ]);
  // With a git too old to rehearse a merge, the turn is shown whole.
  const merged = await withCommitsMerged(checkout, { tree: start, parents: outset.heads }, brought).catch(() => start);
  return {
    start: details ? await withSameFilesInSight(checkout, [merged, end], details) : merged,
    hasBrought: merged !== start,
  };
}
