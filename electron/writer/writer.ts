// The one way in which Recto changes a user's checkout. The linter holds the rest of the code to that.
// A write is told what the user saw, keeps all that it would overwrite, and is then made whole or not at all.
import { codeOf, messageOf, Refusal } from '@shared/errors';
import type { CommitOrder, Landed, MergeOrder, PushOrder, UpdateOrder } from '@shared/landing';
import type { Worktree } from '@shared/workspace';
import { FETCHING_FROM, MAKING_WORKTREE, type RunningWrite, type Write } from '@shared/writes';
import type { Checkout } from '../git/checkout';
import type { Comparison } from '../git/listing';
import type { Snapshots } from '../git/snapshots';
import { checkFolder } from '../system/files/files';
import { logError } from '../system/files/log';
import type { Environment } from '../system/processes/environment';
import { TaskQueue } from '../system/scheduling';
import { Act, Acts } from './acts';
import { commitChanges } from './commit';
import { carryOut, settle } from './endings';
import { type Fetched, type FetchOrder, fetchBranches } from './fetch';
import { type Entry, expiryOf, Journal, type WriteRecord } from './journal';
import { hostOf, mergeIntoBase } from './merge';
import { addWorktree, type NewWorktree, type WorktreeOrder } from './new-worktree';
import { fetchFor, pushForReview } from './push';
import { adoptRevert, type ReleasedRevert } from './released-reverts';
import { bringWorktreeBack, type RemovalOrder, removeWorktree } from './removal';
import { reverseFiles, reverseMove, writeFiles } from './reversal';
import { planRevert, type Reverting } from './revert';
import { planSave, type SavedFile } from './save';
import { ScratchCheckout, sweepScratchCheckouts } from './scratch-checkout';
import { writeSnapshot } from './snapshot-files';
import { keepForTearDown, noteTearDown } from './teardown';
import { describeLeft, type Tools } from './tools';
import { updateTask } from './update';
import { type Chain, chainsOf, copyOldFiles, describeChain } from './write-list';

const QUIET_MS = 100;

interface Options {
  /** The writer's own store. */
  folder: string;
  snapshots: Snapshots;
  /** The variables of the user's own terminal in a folder, which their hooks and filters may need. */
  environmentIn(dir: string): Promise<Environment>;
  trash(path: string): Promise<void>;
  warn(message: string): void;
  onFetched?(checkout: Checkout): void;
  quietMs?: number;
}

function withAdvice(error: unknown): never {
  if (codeOf(error) !== 'ENOSPC' && codeOf(error) !== 'EDQUOT') throw error;
  throw new Error('The disk is full, so nothing was changed. Free some room, and try again.');
}

function branchKey(commonDir: string | undefined, ref: string): string {
  return `${commonDir} ${ref}`;
}

/** What a write has to itself while it runs: its checkout, or just the branch if that is checked out nowhere. */
function keyOf({ root, commonDir, move, index, kind }: WriteRecord): string {
  return move && kind === 'merge' && !index ? branchKey(commonDir, move.ref) : root;
}

export class Writer {
  /** A scratch checkout holds nothing of the user's, so these two keep nothing. */
  readonly openScratch = ScratchCheckout.open;
  readonly sweepScratch = sweepScratchCheckouts;
  private readonly acts = new Acts();
  private readonly fetches = new Map<string, TaskQueue>();
  private readonly tools: Tools;

  constructor(private readonly options: Options) {
    const { folder, snapshots, environmentIn, warn, quietMs = QUIET_MS } = options;
    this.tools = {
      ...options,
      quietMs,
      journal: new Journal(folder, warn),
      open: async (dir) => snapshots.open(dir, await environmentIn(dir)),
      carryOut: (...given) => carryOut(this.tools, ...given),
    };
  }

  /** A checkout, with the variables that the user's hooks and filters get there. */
  open(dir: string): Promise<Checkout> {
    return this.tools.open(dir);
  }

  /** `subject` is what the user calls the changes, as in "turn 2". */
  revert(checkout: Checkout, subject: string, reverting: Reverting): Promise<void> {
    const { root } = checkout;
    return this.run(new Act(root), [root], async () => {
      const entry = await writeFiles(
        this.tools,
        { kind: 'revert', subject, root },
        await planRevert(checkout, reverting),
      );
      if (!entry.phase) throw new Refusal('That is as it was already, so there is nothing to revert.');
    });
  }

  /** Writes files of Recto's own, such as the workspace file, among the user's. */
  async save(files: SavedFile[]): Promise<void> {
    const { root, subject, plan } = await planSave(files);
    await this.run(new Act(root), [root], () => writeFiles(this.tools, { kind: 'save', subject, root }, plan));
  }

  commit(checkout: Checkout, order: CommitOrder): Promise<Landed> {
    const act = new Act(checkout.root, 'Committing');
    return this.run(act, [checkout.root], () => commitChanges(this.tools, act, checkout, order));
  }

  async merge(checkout: Checkout, order: MergeOrder): Promise<Landed> {
    const act = new Act(checkout.root, `Merging into ${order.base}`);
    // A merge that a crash has cut off may still have the base checked out.
    await this.recover(({ record }) => record.merge !== undefined && record.commonDir === checkout.commonDir);
    const dir = await hostOf(checkout, order.base);
    const host = dir === undefined ? undefined : await this.open(dir);
    const keys = [
      checkout.root,
      branchKey(checkout.commonDir, `refs/heads/${order.base}`),
      ...(host ? [host.root] : []),
    ];
    return this.run(act, keys, () => mergeIntoBase(this.tools, act, checkout, host, order));
  }

  push(checkout: Checkout, order: PushOrder): Promise<Landed> {
    const act = new Act(checkout.root, `Pushing to ${order.remote}`);
    return this.run(act, [`push ${checkout.root}`], () => pushForReview(act, checkout, order));
  }

  /** Has a partial clone download the files that these comparisons need. */
  fetch(checkout: Checkout, comparisons: Comparison[]): Promise<void> {
    const act = new Act(checkout.root, 'Fetching');
    return this.run(act, [`fetch ${checkout.root}`], () => fetchFor(act, checkout, comparisons));
  }

  /** One fetch runs in a repository at a time. Past `timeoutMs` the remote counts as unreachable. */
  fetchBranches(checkout: Checkout, order: FetchOrder, timeoutMs?: number): Promise<Fetched> {
    const { root, commonDir } = checkout;
    const queue = this.fetches.get(commonDir) ?? new TaskQueue();
    this.fetches.set(commonDir, queue);
    return queue.run(async () => {
      const act = new Act(root, order.isUnattended ? undefined : `${FETCHING_FROM} ${order.remote}`);
      let isLate = false;
      const giveUp = (): void => {
        isLate = true;
        act.stop().catch(logError);
      };
      const timer = timeoutMs && setTimeout(giveUp, timeoutMs);
      const fetched = await this.acts
        .claim(act, [`fetch branches ${commonDir}`], () => fetchBranches(act, checkout, order))
        .finally(() => clearTimeout(timer));
      if (fetched.outcome === 'fetched') this.options.onFetched?.(checkout);
      return isLate && fetched.outcome === 'stopped' ? { outcome: 'unreachable', cause: 'it took too long' } : fetched;
    });
  }

  /** Brings the base's new commits into a task, with its uncommitted work kept, or changes nothing. */
  update(checkout: Checkout, order: UpdateOrder): Promise<Landed> {
    const act = new Act(checkout.root, `Updating from ${order.onto.name}`);
    return this.run(act, [checkout.root], () => updateTask(this.tools, act, checkout, order));
  }

  addWorktree(checkout: Checkout, order: WorktreeOrder): Promise<NewWorktree> {
    const { branch } = order;
    const act = new Act(checkout.root, `${MAKING_WORKTREE} ${branch}`);
    return this.run(act, [branchKey(checkout.commonDir, `refs/heads/${branch}`)], () =>
      addWorktree(act, checkout, order),
    );
  }

  /** Gives a worktree that was made a moment ago the files of the snapshot with these details. Says what it could not bring. */
  writeSnapshot(fresh: Checkout, details: string): Promise<string[]> {
    return this.run(new Act(fresh.root), [fresh.root], () => writeSnapshot(this.tools, fresh, details));
  }

  /** Gives the write's id. */
  removeWorktree(repository: Checkout, order: RemovalOrder): Promise<string> {
    const { dir } = order.worktree;
    return this.run(new Act(dir), [dir], async () => (await removeWorktree(this.tools, repository, order)).id);
  }

  /**
   * Has `tearDown` run with the worktree's files kept. If it deletes or changes any, whether or not it then succeeds,
   * `onKept` is given the write that brings them back.
   */
  async guardTearDown(
    worktree: Worktree,
    tearDown: () => Promise<void>,
    onKept: (id: string) => Promise<void>,
  ): Promise<void> {
    const [{ journal }, { dir }] = [this.tools, worktree];
    const all = await this.run(new Act(dir), [dir], () => keepForTearDown(journal, worktree));
    try {
      await tearDown();
    } finally {
      // If it cannot be cut down to what has changed, the whole copy stays.
      const kept = await this.run(new Act(dir), [dir], () => noteTearDown(journal, worktree, all)).catch(() => all);
      if (kept) await onKept(kept.id);
    }
  }

  /** Undoes a write, or with `isRedo` redoes one that was undone. Gives a removal's `note`. */
  async reverse(id: string, { isRedo = false } = {}): Promise<unknown> {
    const { record } = (await this.chainOf(id)).last;
    return this.run(new Act(record.root), [keyOf(record)], async () => {
      const { last } = await this.chainOf(id);
      const { isUndo = false, isCutShort, removal, move, root, steps } = last.record;
      if (isUndo !== isRedo && !isCutShort) throw new Refusal(`That has been ${isRedo ? 'redone' : 'undone'} already.`);
      if (removal && isRedo) throw new Refusal('To remove it again, use "Worktrees…".');
      if (isCutShort && steps.length === 0)
        throw new Refusal('It changed no file. What was staged is among its old files.');
      if (removal) await bringWorktreeBack(this.tools, last, removal);
      else if (move) await reverseMove(this.tools, last, await this.open(root));
      else await checkFolder(root).then(() => reverseFiles(this.tools, last));
      return removal?.note;
    });
  }

  /** The latest first. */
  async list(): Promise<Write[]> {
    return chainsOf(await this.tools.journal.all())
      .map(describeChain)
      .reverse();
  }

  /** Among a checkout's undismissed reverts since its last commit: the last one in force, and the one just undone. */
  async revertsIn(root: string): Promise<{ reverted?: Write; undone?: Write }> {
    const chains = await this.offeredIn(root);
    const reverted = chains.findLast(({ last }) => !last.record.isUndo);
    const latest = chains.toSorted((a, b) => a.last.record.at - b.last.record.at).at(-1);
    const undone = latest?.last.record.isUndo ? latest : undefined;
    return { reverted: reverted && describeChain(reverted), undone: undone && describeChain(undone) };
  }

  /** Changes stops offering a checkout's reverts. They stay in the list. */
  async dismissReverts(root: string): Promise<void> {
    for (const { last } of await this.offeredIn(root)) await last.save({ isDismissed: true });
  }

  /** Gives a folder that holds the files as they were before a write. */
  async oldFilesOf(id: string): Promise<string> {
    return copyOldFiles((await this.chainOf(id)).last).catch(withAdvice);
  }

  /** Deletes for good all that a write keeps. */
  async forget(id: string): Promise<void> {
    const { record } = (await this.chainOf(id)).last;
    await this.acts.claim(new Act(record.root), [keyOf(record)], async () => {
      for (const entry of (await this.chainOf(id)).all) await entry.discard();
    });
  }

  get running(): RunningWrite[] {
    return this.acts.running;
  }

  stop(id: string): Promise<void> {
    return this.acts.stop(id);
  }

  /** Takes over a revert that Recto 0.2.0 has recorded in a review. */
  adopt(checkout: Checkout, revert: ReleasedRevert): Promise<void> {
    return adoptRevert(this.tools.journal, checkout, revert);
  }

  /** The folders with a write that is under way, or was left open. Until it is settled, `list` does not have it. */
  async unsettledRoots(): Promise<string[]> {
    return (await this.tools.journal.all()).filter(({ phase }) => phase === 'begun').map(({ record }) => record.root);
  }

  /** Finishes or rolls back the writes that a crash or a full disk has left open, and says what became of each. */
  async recover(isWanted: (entry: Entry) => boolean = () => true): Promise<void> {
    for (const entry of (await this.tools.journal.all()).filter((each) => each.phase !== 'done' && isWanted(each))) {
      const key = keyOf(entry.record);
      // Whoever has claimed it is still at work on it, or clears it up first.
      if (this.acts.isClaimed(key)) continue;
      await this.acts
        .claim(new Act(entry.record.root), [key], () => this.settleLeftover(entry))
        .catch((error: unknown) => this.options.warn(messageOf(error)));
    }
  }

  /** Deletes what has been kept for longer than its limit. */
  async sweep(): Promise<void> {
    const { journal } = this.tools;
    for (const { last, all } of chainsOf(await journal.all()))
      if (expiryOf(last) < Date.now()) for (const entry of all) await entry.discard().catch(logError);
    await journal.removeStrays();
  }

  private run<T>(act: Act, keys: string[], work: () => Promise<T>): Promise<T> {
    const afterLeftovers = async (): Promise<T> => {
      const open = (await this.tools.journal.all()).filter(({ phase }) => phase !== 'done');
      for (const entry of open.filter(({ record }) => keys.includes(keyOf(record)))) await this.settleLeftover(entry);
      return work();
    };
    return this.acts.claim(act, keys, afterLeftovers).catch(withAdvice);
  }

  private async settleLeftover(entry: Entry): Promise<void> {
    const { kind, subject, root, reverses, isUndo } = entry.record;
    if (!entry.phase || entry.phase === 'done') return;
    const wasOpen = entry.phase === 'begun';
    const article = kind === 'update' ? 'An' : 'A';
    const step = `${reverses ? `${isUndo ? 'The undo' : 'The redo'} of ${article.toLowerCase()}` : article} ${kind}`;
    const what = `${step} (${subject}) in ${root} was interrupted`;
    const ending = await settle(this.tools, entry).catch((error: unknown) => {
      throw new Error(
        `${what}, and could not be cleared up. ${messageOf(error)} To give it up, delete ${entry.path()}.`,
      );
    });
    if (!wasOpen) return;
    const outcome = ending.isMade
      ? 'It had been made, and stands.'
      : 'It was not made, and what Recto had done for it has been taken back.';
    this.options.warn(`${what}. ${outcome}${describeLeft(ending)}`);
  }

  private async offeredIn(root: string): Promise<Chain[]> {
    const own = (await this.tools.journal.all()).filter(({ record }) => record.root === root);
    const sinceCommit = own.slice(own.findLastIndex(({ record }) => record.kind === 'commit') + 1);
    return chainsOf(sinceCommit).filter(
      ({ first, last: { record } }) =>
        !first.record.reverses && record.kind === 'revert' && !record.isDismissed && !record.isCutShort,
    );
  }

  private async chainOf(id: string): Promise<Chain> {
    const chain = chainsOf(await this.tools.journal.all()).find(({ first }) => first.id === id);
    if (!chain) throw new Refusal('That is no longer kept.');
    return chain;
  }
}
