// Finds out what became of a merge, and clears up after one that was refused, stopped or cut off by a crash.
import { existsSync } from 'node:fs';
import { branchOf, type Checkout, commitsNamed, isAncestor } from '../git/checkout';
import { differencesBetween, parseDifferences } from '../git/listing';
import { asIndexInfo } from '../git/objects';
import { gitFor } from './acts';
import { forEachFile, Survey } from './file-states';
import { indexDigestOf, installIndex, ownIndex, releaseOwnLock, removeOwnIndexes } from './git-index';
import type { Entry } from './journal';
import { asMerged, keepPrivate, stepsOfMerge, writtenByGit } from './merge-steps';
import { removeOwnWorktree } from './own-worktree';
import { resultOfSquash, takeBaseBack } from './squash';
import { rollBack } from './swap';
import type { Ending } from './tools';

/** Takes the merge's entries out of git's index, and leaves any that someone else has staged. */
async function unstageMerge(host: Checkout, from: string, tree: string): Promise<void> {
  const staged = parseDifferences(await host.look.fields(['diff-index', '--cached', '--raw', '-z', from]));
  if (staged.length === 0) return;
  const merged = new Map((await differencesBetween(host, from, tree)).map(({ name, after }) => [name, after?.id]));
  const own = staged.filter(({ name, after }) => merged.has(name) && merged.get(name) === after?.id);
  const canRestore = own.length === staged.length && existsSync(ownIndex(host, 'before'));
  if (canRestore && (await installIndex(host, 'before', await indexDigestOf(host)))) return;
  const input = asIndexInfo(
    host,
    own.map(({ name, before }) => ({ name, version: before })),
  );
  await (await gitFor(host)).bytes(['update-index', '--replace', '-z', '--index-info'], { input });
}

/** The commit that merging `commit` into `from` gave, if `tip` has it. More may have been committed since. */
async function resultOf(host: Checkout, from: string, commit: string, tip: string): Promise<string | undefined> {
  if (tip === commit) return tip;
  if (!(await isAncestor(host, commit, tip))) return undefined;
  const line = await host.look.lines(['rev-list', '--first-parent', '--parents', tip, `^${from}`]);
  const [next, parent] = line.at(-1)?.split(' ') ?? [];
  if (next && parent === from && (await isAncestor(host, commit, next))) return next;
  return (await isAncestor(host, from, commit)) ? commit : undefined;
}

/** After a rollback: the files that are now where the merge had found nothing. */
async function filesLeftOver({ record: { root, steps } }: Entry): Promise<string[]> {
  const survey = new Survey(root);
  const names = steps.filter(({ before }) => !before).map(({ name }) => name);
  const found = await forEachFile(names, (name) => survey.statsOf(name));
  return names.filter((_name, at) => found[at]?.isFile());
}

export async function concludeMerge(entry: Entry, host: Checkout): Promise<Ending> {
  const { move, merge, index } = entry.record;
  if (!move?.from || !merge) return { isMade: false };
  const { from } = move;
  await host.store.prepare();
  if (merge.isInOwnWorktree) await removeOwnWorktree(entry, host);
  await takeBaseBack(entry, host);
  const [tip, head, merging] = await commitsNamed(host, [move.ref, 'HEAD', 'MERGE_HEAD']);
  const findIn = (last: string): Promise<string | undefined> =>
    merge.squash ? resultOfSquash(entry, host, last) : resultOf(host, from, merge.rebased ?? merge.commit, last);
  const to = tip && tip !== from ? await findIn(tip) : undefined;
  if (merge.isInOwnWorktree) {
    if (to) await entry.save({ move: { ...move, to } });
    return { isMade: to !== undefined };
  }
  const git = await gitFor(host);
  const isOnBase = `refs/heads/${await branchOf(host)}` === move.ref;
  await releaseOwnLock(host);
  const ending: Ending = { isMade: to !== undefined };
  if (to) {
    await keepPrivate(entry);
    const steps = await stepsOfMerge(entry, host, from, to);
    const isUntouched = head === to && (await host.look.run(['diff-index', '--cached', '--quiet', to])).code === 0;
    const after = isUntouched ? await indexDigestOf(host) : '';
    await entry.save({ move: { ...move, to }, steps, index: { ...index, after } });
  } else if (head === from && isOnBase) {
    const hasConflicts = merging === merge.commit && (await host.look.text(['ls-files', '--unmerged'])) !== '';
    if (hasConflicts) await git.run(['merge', '--abort']);
    if (merge.pack) await host.look.bytes(['unpack-objects', '-q'], { input: await entry.kept.read(merge.pack) });
    const stuck = await rollBack(entry, await writtenByGit(host, from, merge.tree));
    await unstageMerge(host, from, merge.tree);
    await git.run(['update-index', '-q', '--refresh']);
    if (stuck.length > 0) ending.left = await asMerged(entry, host, from, merge.tree, stuck);
    ending.added = await filesLeftOver(entry);
  }
  // A hook that refuses, or is stopped, leaves git thinking that the merge is under way.
  if (merging === merge.commit) await git.run(['merge', '--quit']);
  await removeOwnIndexes(host, ['before']);
  return ending;
}
