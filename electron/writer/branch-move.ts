// Moves a branch with git's index and the files, all or none. The branch goes last, so it tells whether the write was made.
import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Refusal } from '@shared/errors';
import { type Checkout, commitsNamed, isAncestor } from '../git/checkout';
import { gitFor } from './acts';
import { type FilePlan, stepsFor } from './file-edits';
import {
  indexDigestOf,
  installIndex,
  keepIndex,
  keepStaged,
  ownIndex,
  releaseOwnLock,
  removeOwnIndexes,
} from './git-index';
import { keepPack } from './git-objects';
import type { Entry } from './journal';
import { concludeFiles, swapFiles } from './swap';
import type { Ending, Tools } from './tools';

interface BranchMove {
  plan: FilePlan;
  /** The branch is checked out here. Our `before` index is then a copy of git's, and `next` is what that becomes. */
  isHere: boolean;
  /** For the reflog. */
  reason: string;
  /** Runs when all is kept and nothing is changed yet, and throws to stop the write. */
  lastCheck?(): Promise<void>;
}

/** Begins `entry`, and makes its `move`. It belongs in the work of `Tools.carryOut`. */
export async function moveBranch(
  { quietMs }: Tools,
  entry: Entry,
  checkout: Checkout,
  { plan, isHere, reason, lastCheck }: BranchMove,
): Promise<void> {
  const { ref = '', from, to } = entry.record.move ?? {};
  const { steps, seen } = await stepsFor(entry, plan, quietMs);
  const dropsCommits = from && !(to && (await isAncestor(checkout, from, to)));
  const commits = dropsCommits ? await keepPack(entry, checkout, [from], to ? [to] : []) : undefined;
  const before = ownIndex(checkout, 'before');
  if (isHere) {
    const after = await indexDigestOf(checkout, ownIndex(checkout, 'next'));
    entry.record.index = { before: await keepIndex(entry, before), after };
    entry.record.staged = await keepStaged(entry, checkout, [from ?? checkout.emptyTree], before);
  }
  await entry.save({ steps, commits });
  await lastCheck?.();
  await swapFiles(entry, seen);
  if (isHere && !(await installIndex(checkout, 'next', await indexDigestOf(checkout, before))))
    throw new Refusal('Something was staged just now, so nothing was changed.');
  await (await gitFor(checkout)).bytes(['update-ref', '-m', reason, ...(to ? [ref, to] : ['-d', ref]), from ?? '']);
}

export async function concludeMove(entry: Entry, checkout: Checkout): Promise<Ending> {
  const { move, index, mergeFiles, isUndo } = entry.record;
  await releaseOwnLock(checkout);
  const [tip] = await commitsNamed(checkout, [move?.ref ?? '']);
  // More may have been committed since. After an undo that would not tell, since the branch had `to` before it as well.
  const canBeBuiltOn = !isUndo && tip && move?.to && tip !== move.from;
  const isMade = tip === move?.to || Boolean(canBeBuiltOn && (await isAncestor(checkout, move.to ?? '', tip)));
  const ending = isMade ? { isMade } : await concludeFiles(entry);
  if (!index) return ending;
  if (isMade)
    for (const [name, text] of mergeFiles)
      await (isUndo
        ? writeFile(join(checkout.gitDir, name), text, 'latin1')
        : rm(join(checkout.gitDir, name), { force: true }));
  else if (tip === move?.from && (!index.before || existsSync(ownIndex(checkout, 'before'))))
    await installIndex(checkout, 'before', index.after);
  // Git would otherwise take each file that we have written for changed, until it has read it.
  if (entry.record.steps.length > 0) await (await gitFor(checkout)).run(['update-index', '-q', '--refresh']);
  await removeOwnIndexes(checkout, ['next', 'before']);
  return ending;
}
