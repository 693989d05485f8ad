// Undoes a write, or redoes it by undoing its undo. That is itself a write, with its own entry.
import { Refusal } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import { branchOf, type Checkout, checkoutsOf, commitsNamed } from '../git/checkout';
import { freeBranchName } from '../git/task-branch';
import { gitFor } from './acts';
import { moveBranch } from './branch-move';
import { carryOver } from './carry-over';
import { type FileEdit, type FilePlan, stepsFor, type Wanted } from './file-edits';
import { type FileState, forEachFile, hasSameContent, refuse, type Step, Survey } from './file-states';
import { copyIndex, indexDigestOf, prepareKeptIndex } from './git-index';
import { restoreObjects } from './git-objects';
import type { Entry, NewRecord } from './journal';
import { LATER_EDIT, readAsSeen } from './revert-file';
import { swapFiles } from './swap';
import type { Tools } from './tools';

function wantedAs(entry: Entry, state: FileState | undefined): Wanted | undefined {
  return state?.type === 'file' ? { type: 'file', mode: state.mode, content: entry.kept.blocksOf(state) } : state;
}

/** The file as it was before the step, with whatever has been written to it since. */
async function withLaterEdits(
  entry: Entry,
  { name, before, after }: Step,
  now: FileState | undefined,
): Promise<Wanted> {
  if (now?.type !== 'file' || before?.type !== 'file' || after?.type !== 'file')
    refuse(name, now && !after ? 'is there again, and would be overwritten' : LATER_EDIT);
  const mode = now.mode === after.mode ? before.mode : now.mode;
  if (now.digest === after.digest || now.digest === before.digest)
    return { type: 'file', mode, content: entry.kept.blocksOf(before) };
  const bytes =
    Math.max(before.size, after.size) <= LIMITS.reviewFileBytes && (await readAsSeen(entry.record.root, name, now));
  const content =
    bytes && carryOver({ now: bytes, from: await entry.kept.read(after), to: await entry.kept.read(before) });
  return content ? { type: 'file', mode, content } : refuse(name, LATER_EDIT);
}

async function planReversal(entry: Entry): Promise<FilePlan> {
  const { root, steps } = entry.record;
  const survey = new Survey(root);
  const plan = { edits: [] as FileEdit[], spareFolders: [] as string[] };
  const states = await forEachFile(steps, ({ name }) => survey.stateOf(name));
  for (const [at, step] of steps.entries()) {
    const [{ name, before, after }, now] = [step, states[at]];
    const isAllFiles = [before, after, now].every((state) => state?.type === 'file');
    // A folder that the write made stays, if it has been put to use since.
    if (!before && after?.type === 'folder') plan.spareFolders.push(name);
    else if (!isAllFiles && hasSameContent(now, before)) continue;
    else if (!isAllFiles && hasSameContent(now, after))
      plan.edits.push({ name, seen: now, to: wantedAs(entry, before) });
    else if (before?.type === 'folder' && after?.type === 'folder') continue;
    else plan.edits.push({ name, seen: now, to: await withLaterEdits(entry, step, now) });
  }
  return plan;
}

export function recordOfReversal({ id, record }: Entry): NewRecord {
  const { kind, subject, root, commonDir, reverses = id, isUndo, isCutShort } = record;
  // A write that was cut short has a row of its own in the list, even if it was an undo.
  return { kind, subject, root, commonDir, reverses: isCutShort ? id : reverses, isUndo: isCutShort || !isUndo };
}

/** Writes files, all or none. */
export async function writeFiles(tools: Tools, record: NewRecord, plan: FilePlan): Promise<Entry> {
  const entry = await tools.journal.create(record);
  await tools.carryOut(entry, async () => {
    const { steps, seen } = await stepsFor(entry, plan, tools.quietMs);
    if (steps.length === 0 && !record.reverses) return;
    await entry.save({ steps });
    await swapFiles(entry, seen);
    await entry.advance('made');
  });
  return entry;
}

export async function reverseFiles(tools: Tools, earlier: Entry): Promise<Entry> {
  return writeFiles(tools, recordOfReversal(earlier), await planReversal(earlier));
}

/** Throws unless the branch is where the write left it. Gives whether its files are checked out, and must follow. */
async function checkMove({ record }: Entry, checkout: Checkout): Promise<boolean> {
  const { move, kind, isUndo } = record;
  const branch = move?.ref.replace(/^refs\/heads\//, '');
  const [[tip, merging], all, own] = await Promise.all([
    commitsNamed(checkout, [move?.ref ?? '', 'MERGE_HEAD']),
    checkoutsOf(checkout),
    branchOf(checkout),
  ]);
  const stop = (reason: string): never => {
    throw new Refusal(`${reason}, so nothing was changed.`);
  };
  if (tip !== move?.to) stop(`${branch} has moved on since`);
  const isHere = (own ?? 'HEAD') === branch;
  const elsewhere = !isHere && all.find((each) => each.branch === branch);
  if (elsewhere) stop(`${branch} is now checked out in ${elsewhere.dir}`);
  if (isHere !== Boolean(record.index))
    stop(
      isHere
        ? `${branch} has been checked out since. Switch away from it first`
        : `${record.root} is no longer on ${branch}`,
    );
  if (isHere && merging && !(isUndo && record.mergeFiles.length > 0)) stop('A merge is under way there');
  if (isUndo || !tip) return isHere;
  // A fast-forward's commit is on the task's branch too, and may have been pushed from there.
  const shared = kind === 'commit' ? ['refs/heads', 'refs/remotes'] : [`refs/remotes/*/${branch}`];
  const holders = await checkout.look.lines(['for-each-ref', '--format=%(refname)', `--contains=${tip}`, ...shared]);
  const other = holders.find((ref) => ref !== move?.ref)?.replace(/^refs\/\w+\//, '');
  if (other) stop(`That commit is on ${other} too by now`);
  return isHere;
}

/** Makes our `next` index what git's should be once the branch has moved back. */
async function prepareIndex(earlier: Entry, checkout: Checkout, now: string): Promise<void> {
  const { kind, isUndo, index, move } = earlier.record;
  if (now === index?.after) return void (await prepareKeptIndex(checkout, earlier));
  const variables = { GIT_INDEX_FILE: await copyIndex(checkout, 'next') };
  // An undone commit's changes then stay staged, beside what has been staged since.
  if (kind === 'commit' && !isUndo) return;
  const trees = [move?.to, move?.from].map((commit) => commit ?? checkout.emptyTree);
  const { code } = await (await gitFor(checkout)).run(['read-tree', '-m', '-i', ...trees], { variables });
  if (code !== 0) throw new Refusal('Other changes to its files have been staged since, so nothing was changed.');
}

/** Moves a branch back to where it was before a commit, a merge or an update, with git's index and the files. */
export async function reverseMove(tools: Tools, earlier: Entry, checkout: Checkout): Promise<void> {
  const { move, mergeFiles } = earlier.record;
  if (!move) return;
  const isHere = await checkMove(earlier, checkout);
  const plan = await planReversal(earlier);
  await restoreObjects(earlier, await gitFor(checkout));
  const { ref, from: to, to: from } = move;
  const entry = await tools.journal.create({ ...recordOfReversal(earlier), move: { ref, from, to }, mergeFiles });
  const work = async (): Promise<void> => {
    if (isHere)
      await prepareIndex(earlier, checkout, await indexDigestOf(checkout, await copyIndex(checkout, 'before')));
    const reason = `recto: ${entry.record.isUndo ? 'undo' : 'redo'} the ${entry.record.kind}`;
    await moveBranch(tools, entry, checkout, { plan, isHere, reason });
  };
  await tools.carryOut(entry, work, checkout);
  if (entry.record.isUndo) await keepOnBranch(tools, entry, checkout);
}

/** A task's branch is deleted with its worktree, and after an undo of its merge no branch would have its commits. */
async function keepOnBranch({ journal }: Tools, { record }: Entry, checkout: Checkout): Promise<void> {
  const { merge } = (await journal.all()).find(({ id }) => id === record.reverses)?.record ?? {};
  if (!merge || (await checkout.look.ask(['for-each-ref', '--count=1', `--contains=${merge.commit}`, 'refs/heads'])))
    return;
  const [isTaken] = await commitsNamed(checkout, [`refs/heads/${merge.branch}`]);
  const name = isTaken ? await freeBranchName(checkout, merge.branch) : merge.branch;
  // The commits that were squashed or rebased may have gone with `git gc`, and the undone ones hold the same work.
  const [own = record.move?.from ?? ''] = await commitsNamed(checkout, [merge.commit]);
  await (await gitFor(checkout)).run(['branch', name, own]);
}
