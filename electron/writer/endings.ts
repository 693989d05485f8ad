// Brings a write to its end, after its own work or after a crash: it is finished, or it is rolled back.
import { existsSync } from 'node:fs';
import { messageOf, Refusal } from '@shared/errors';
import type { Checkout } from '../git/checkout';
import { isStillRunning } from '../system/processes/identity';
import { endProcessTree } from '../system/processes/process-tree';
import { concludeMove } from './branch-move';
import { concludeCommit } from './commit';
import type { Entry } from './journal';
import { concludeMerge } from './merge-ending';
import { removeOwnWorktree } from './own-worktree';
import { concludeRemoval } from './removal';
import { reverseFiles } from './reversal';
import { concludeFiles, removeStaging } from './swap';
import { describeLeft, type Ending, type Tools } from './tools';

async function conclude(tools: Tools, entry: Entry, given: Checkout | undefined): Promise<Ending> {
  const { removal, move, reverses, merge, root, kind, isScratch } = entry.record;
  if (removal) return concludeRemoval(tools, entry, removal);
  // The checkout's disk may only be unplugged, and the entry has to wait for it.
  if (!existsSync(root)) throw new Error(`${root} is not there.`);
  if (!move && !isScratch) return concludeFiles(entry);
  const checkout = given ?? (await tools.open(root));
  if (isScratch) return removeOwnWorktree(entry, checkout).then(() => ({ isMade: false }));
  return (reverses || kind === 'update' ? concludeMove : merge ? concludeMerge : concludeCommit)(entry, checkout);
}

/** Safe to repeat. If this throws, the entry stays as it is, for another try. */
export async function settle(tools: Tools, entry: Entry, checkout?: Checkout): Promise<Ending> {
  if (!entry.phase) {
    await entry.discard();
    return { isMade: false };
  }
  const { process, isCutShort } = entry.record;
  if (entry.phase === 'begun' && process && isStillRunning(process)) await endProcessTree({ pid: process.pid });
  const ending =
    entry.phase === 'begun' && !isCutShort ? await conclude(tools, entry, checkout) : { isMade: !isCutShort };
  const { isMade, left } = ending;
  // All that is still of use is the way back for what could not be put back.
  if (left) await entry.save({ isCutShort: true, steps: left, move: undefined, merge: undefined });
  const isKept = isMade || entry.record.isCutShort;
  if (isKept) await entry.advance('made');
  if (!entry.record.removal) await removeStaging(entry);
  await (isKept ? entry.advance('done') : entry.discard());
  return left?.length && (await takeOutLines(tools, entry)) ? { ...ending, left: undefined } : ending;
}

/** Takes a failed write out of the files that were edited meanwhile, and keeps those edits. Gives whether it could. */
async function takeOutLines(tools: Tools, entry: Entry): Promise<boolean> {
  const undo = await reverseFiles(tools, entry).catch(() => undefined);
  if (undo) for (const each of [entry, undo]) await each.discard();
  return undo !== undefined;
}

/** See `Tools.carryOut`. */
export async function carryOut(
  tools: Tools,
  entry: Entry,
  work: () => Promise<unknown>,
  checkout?: Checkout,
): Promise<Ending> {
  const failure = await work().then(
    () => undefined,
    (error: unknown) => ({ error }),
  );
  const ending = await settle(tools, entry, checkout).catch((error: unknown) => {
    // Only the tidying has failed, and the next start does that.
    if (entry.phase === 'made' && !entry.record.isCutShort) return { isMade: true };
    if (!entry.phase) return { isMade: false };
    throw new Error(
      `${messageOf(error)} Recto could not finish this or take it back. Nothing is lost: it tries again before its next write there, and at its next start.`,
    );
  });
  if (!failure || ending.isMade) return ending;
  const left = describeLeft(ending);
  if (left) throw new Refusal(`It stopped half-way, and the rest was put back.${left}`);
  throw failure.error;
}
