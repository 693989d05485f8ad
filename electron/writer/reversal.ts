// Undoes a write, or redoes it by undoing its undo. That is itself a write, with its own entry.
import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Refusal } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import { branchOf, type Checkout, checkoutsOf, commitsNamed } from '../git/checkout';
import { freeBranchName } from '../git/task-branch';
import { gitFor } from './acts';
import { carryOver } from './carry-over';
import { type FileEdit, type FilePlan, stepsFor, type Wanted } from './file-edits';
import { type FileState, forEachFile, hasSameContent, refuse, type Step, Survey } from './file-states';
import {
  copyIndex,
  indexDigestOf,
  installIndex,
  keepIndex,
  keepStaged,
  ownIndex,
  prepareKeptIndex,
  releaseOwnLock,
  removeOwnIndexes,
} from './git-index';
import { keepPack, restoreObjects } from './git-objects';
import type { Entry, NewRecord } from './journal';
import { LATER_EDIT, readAsSeen } from './revert-file';
import { rollBack, swapFiles } from './swap';
import type { Ending, Tools } from './tools';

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

export async function concludeFiles(entry: Entry): Promise<Ending> {
  const left = await rollBack(entry);
  return { isMade: false, left: left.length > 0 ? left : undefined };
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

/** Moves a branch back to where it was before a commit or a merge, with git's index and the files. */
export async function reverseMove(tools: Tools, earlier: Entry, checkout: Checkout): Promise<void> {
  const { move, mergeFiles } = earlier.record;
  if (!move) return;
  const isHere = await checkMove(earlier, checkout);
  const plan = await planReversal(earlier);
  await restoreObjects(earlier, await gitFor(checkout));
  const { ref, from: to, to: from } = move;
  const entry = await tools.journal.create({ ...recordOfReversal(earlier), move: { ref, from, to }, mergeFiles });
  const work = async (): Promise<void> => {
    const { steps, seen } = await stepsFor(entry, plan, tools.quietMs);
    const commits = from && entry.record.isUndo ? await keepPack(entry, checkout, [from], to ? [to] : []) : undefined;
    if (isHere) {
      const before = await copyIndex(checkout, 'before');
      await prepareIndex(earlier, checkout, await indexDigestOf(checkout, before));
      const after = await indexDigestOf(checkout, ownIndex(checkout, 'next'));
      entry.record.index = { before: await keepIndex(entry, before), after };
      entry.record.staged = await keepStaged(entry, checkout, [from ?? checkout.emptyTree], before);
    }
    await entry.save({ steps, commits });
    await swapFiles(entry, seen);
    if (isHere && !(await installIndex(checkout, 'next', await indexDigestOf(checkout, ownIndex(checkout, 'before')))))
      throw new Refusal('Something was staged just now, so nothing was changed.');
    const reason = `recto: ${entry.record.isUndo ? 'undo' : 'redo'} the ${entry.record.kind}`;
    await (await gitFor(checkout)).bytes(['update-ref', '-m', reason, ...(to ? [ref, to] : ['-d', ref]), from ?? '']);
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
  await (await gitFor(checkout)).run(['branch', name, merge.commit]);
}

export async function concludeMove(entry: Entry, checkout: Checkout): Promise<Ending> {
  const { move, index, mergeFiles, isUndo } = entry.record;
  await releaseOwnLock(checkout);
  const [tip] = await commitsNamed(checkout, [move?.ref ?? '']);
  const isMade = tip === move?.to;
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
