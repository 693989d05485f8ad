// Commits the changes in a checkout. Git commits from an index of our own, so that what an agent stages while a hook
// runs is not in the commit. The real index gets the same entries first, so that it is right whenever HEAD moves.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { Refusal } from '@shared/errors';
import type { CommitOrder, Landed } from '@shared/landing';
import { nameFiles } from '@shared/task';
import { branchOf, type Checkout, checkoutsOf, commitsNamed, headsOf } from '../git/checkout';
import { isOwnWorktree } from '../git/dirty-files';
import type { Git } from '../git/git';
import { differencesBetween } from '../git/listing';
import { pathOf } from '../git/names';
import type { Snapshot } from '../git/snapshots';
import { conflictsWithoutMarkers } from '../git/unfinished';
import { isInside } from '../system/files/files';
import { type Act, gitFor } from './acts';
import {
  copyIndex,
  indexDigestOf,
  installIndex,
  keepIndex,
  keepStaged,
  ownIndex,
  releaseOwnLock,
  removeOwnIndexes,
} from './git-index';
import type { Entry } from './journal';
import { doubtAbout, nestedRepositoryStop, refusedByGit, unfitToLand } from './landing-checks';
import { followHooksInPart, type Part, partOf, stagePart } from './partial-commit';
import { type Ending, stopped, subjectLineOf, type Tools } from './tools';

const NOTHING = 'Nothing was committed.';
const HAS_CHANGED = 'The files have changed since this opened, so nothing was committed. Check the list again.';
/** What git removes when it commits a merge, a cherry-pick or a revert. */
const MERGE_FILES = ['MERGE_HEAD', 'MERGE_MODE', 'MERGE_MSG', 'SQUASH_MSG', 'CHERRY_PICK_HEAD', 'REVERT_HEAD'];

/** Gives the checkout as it is, unless that is not what the user saw. */
async function asShown(
  { snapshots }: Tools,
  checkout: Checkout,
  order: CommitOrder,
): Promise<{ snapshot: Snapshot; heads: string[] } | Landed> {
  const [snapshot, heads, branch] = await Promise.all([
    snapshots.take(checkout),
    headsOf(checkout),
    branchOf(checkout),
  ]);
  if (branch !== order.branch) return stopped(`This checkout has gone to another branch since this opened. ${NOTHING}`);
  if (heads[0] !== order.commit)
    return stopped(`There has been another commit since this opened. ${NOTHING} Check the list again.`);
  return snapshot.outerTree === order.tree ? { snapshot, heads } : stopped(HAS_CHANGED);
}

async function obstacleTo(
  checkout: Checkout,
  { files, outerTree }: Snapshot,
  heads: string[],
  accepted: string[],
  part: Part | undefined,
): Promise<Landed | undefined> {
  // One that has no commit yet is in no tree.
  const untracked: typeof files = [];
  for (const file of part ? [] : files)
    if (file.name.endsWith('/') && !(await isOwnWorktree(checkout, file.name))) untracked.push(file);
  const undeclared = untracked
    .map(({ name }) => name.slice(0, -1))
    .filter((name) => !checkout.submodules.some((each) => each.name === name));
  const unresolved = (await conflictsWithoutMarkers(checkout)).filter((name) => !part || part.names.has(name));
  return (
    nestedRepositoryStop(undeclared, NOTHING) ??
    (await unfitToLand(checkout, { parents: heads, tree: part?.tree ?? outerTree, accepted }, NOTHING)) ??
    doubtAbout(unresolved, accepted, (names) => ({
      summary: `There are unresolved conflicts in ${names}, of a kind that git cannot mark in a file. ${NOTHING}`,
      request: `Resolve the conflicts in ${names}, and stage the result.`,
    }))
  );
}

/** All but the worktrees that lie inside the checkout. */
async function pathsToAdd(checkout: Checkout): Promise<string[]> {
  const { look, root } = checkout;
  const inner = (await checkoutsOf(checkout))
    .filter(({ dir }) => dir !== root && isInside(root, dir))
    .map(({ dir }) => relative(root, dir));
  // Git refuses to exclude by name what it already ignores.
  const ignored = await Promise.all(inner.map((path) => look.ask(['check-ignore', '--', path])));
  return ['.', ...inner.filter((_, at) => !ignored[at]).map((path) => `:(exclude,literal)${path}`)];
}

async function mergeFilesIn({ gitDir }: Checkout): Promise<[string, string][]> {
  const texts = await Promise.all(
    MERGE_FILES.map((name) => readFile(join(gitDir, name), 'latin1').catch(() => undefined)),
  );
  return MERGE_FILES.flatMap((name, at) => (texts[at] === undefined ? [] : [[name, texts[at]]]));
}

type Move = { from?: string; to: string };

/** Finds our commit among those that the branch has gained, since an agent may have committed too. */
async function ownMoveOf({ record }: Entry, { look }: Checkout, tip: string): Promise<Move | undefined> {
  const range = [tip, ...(record.move?.from ? [`^${record.move.from}`] : [])];
  const search = ['--first-parent', '--parents', '--fixed-strings', `--grep=${record.subject}`];
  const [to, from] = (await look.lines(['rev-list', ...search, ...range])).at(-1)?.split(' ') ?? [];
  return to ? { from, to } : undefined;
}

/** A hook may have staged more, as a formatter does, and the real index must follow. */
async function followHooks(checkout: Checkout, staged: string, commit: string): Promise<string> {
  const committed = await indexDigestOf(checkout, ownIndex(checkout, 'commit'));
  if (committed === staged || !existsSync(ownIndex(checkout, 'commit'))) return staged;
  const git = await gitFor(checkout);
  const added = await git.ask(['write-tree'], { variables: { GIT_INDEX_FILE: ownIndex(checkout, 'next') } });
  await copyIndex(checkout, 'next', ownIndex(checkout, 'commit'));
  if (!(await installIndex(checkout, 'next', staged)) && added) await git.run(['read-tree', '-m', '-i', added, commit]);
  return committed;
}

/** Over a HEAD that has other files, the old index would stage the reverse of what has been committed since. */
async function oldIndexFits(checkout: Checkout, from: string = checkout.emptyTree): Promise<boolean> {
  const [head = checkout.emptyTree] = await headsOf(checkout);
  if ((await differencesBetween(checkout, from, head)).length === 0) return true;
  const variables = { GIT_INDEX_FILE: ownIndex(checkout, 'before') };
  const compared = await checkout.look.run(['diff-index', '--cached', '--quiet', '--ita-invisible-in-index', head], {
    variables,
  });
  return compared.code === 0;
}

export async function concludeCommit(entry: Entry, checkout: Checkout): Promise<Ending> {
  const { move, index, staged, partialTree } = entry.record;
  if (!move || !index) return { isMade: false };
  await Promise.all([releaseOwnLock(checkout), checkout.store.prepare()]);
  const [tip] = await commitsNamed(checkout, [move.ref]);
  // A hook may have rewritten the message, and then only git's word tells that the commit is ours.
  const own = (tip && (await ownMoveOf(entry, checkout, tip))) || (move.to && { from: move.from, to: move.to });
  if (own) {
    const after = await (partialTree
      ? followHooksInPart(checkout, { tree: partialTree, commit: own.to, staged: index.after })
      : followHooks(checkout, index.after, own.to));
    await entry.save({ move: { ...move, ...own }, index: { ...index, after } });
    // Ours stays, since a job that a hook has left running may still use it.
    await removeOwnIndexes(checkout, ['next', 'before']);
    return { isMade: true };
  }
  if ((!index.before || existsSync(ownIndex(checkout, 'before'))) && (await oldIndexFits(checkout, move.from)))
    await installIndex(checkout, 'before', index.after);
  const isAsBefore = (await indexDigestOf(checkout)) === (await indexDigestOf(checkout, ownIndex(checkout, 'before')));
  await removeOwnIndexes(checkout, ['commit', 'next', 'before']);
  return { isMade: false, left: isAsBefore || staged.length === 0 ? undefined : [] };
}

async function describeCommit(checkout: Checkout, added: string, commit: string): Promise<string> {
  const changed = (await differencesBetween(checkout, added, commit)).map(({ name }) => pathOf(name));
  return changed.length > 0 ? `Committed, with what your hooks changed in ${nameFiles(changed)}.` : 'Committed.';
}

/** Stages the part, or every change, in our `commit` index, and gives its tree. `next` is then ready to be git's index. */
async function stage(act: Act, checkout: Checkout, git: Git, part: Part | undefined): Promise<string | undefined> {
  await copyIndex(checkout, 'commit', await copyIndex(checkout, 'before'));
  const isStaged = await (part
    ? stagePart(act, checkout, git, part)
    : act.run(git, ['add', '--all', '--', ...(await pathsToAdd(checkout))]));
  if (!isStaged) return undefined;
  const tree = await git.text(['write-tree']);
  if (!part) await copyIndex(checkout, 'next', ownIndex(checkout, 'commit'));
  return tree;
}

/** Begins `entry`, and gives the real index what we have staged. Gives false if that has changed meanwhile. */
async function beginWith(entry: Entry, checkout: Checkout, tree: string): Promise<boolean> {
  const [before, next] = [ownIndex(checkout, 'before'), ownIndex(checkout, 'next')];
  const [wasStaged, after] = await Promise.all([indexDigestOf(checkout, before), indexDigestOf(checkout, next)]);
  await entry.save({
    index: { before: await keepIndex(entry, before), after },
    staged: await keepStaged(entry, checkout, [entry.record.move?.from ?? checkout.emptyTree, tree], before),
    mergeFiles: await mergeFilesIn(checkout),
  });
  return installIndex(checkout, 'next', wasStaged);
}

/** A file that only its filter's output shows to be unchanged is listed until git's index has its new size and time. */
async function noteUnchanged(checkout: Checkout): Promise<Landed> {
  const [before, after] = await Promise.all(
    (['before', 'next'] as const).map((which) => indexDigestOf(checkout, ownIndex(checkout, which))),
  );
  if (before && before === after) await installIndex(checkout, 'next', before);
  return stopped('As git stores them, these files have not changed, so there is nothing to commit.');
}

async function commitStaged(
  tools: Tools,
  act: Act,
  checkout: Checkout,
  order: CommitOrder,
  part: Part | undefined,
): Promise<Landed> {
  const { root, commonDir } = checkout;
  const refused = (): Landed => refusedByGit(act, NOTHING, 'Committing failed with this output. Mend the cause.');
  const git = (await gitFor(checkout)).withVariables({ GIT_INDEX_FILE: ownIndex(checkout, 'commit') });
  const tree = await stage(act, checkout, git, part);
  if (!tree) return refused();
  const still = await asShown(tools, checkout, order);
  if ('summary' in still) return still;
  const [parent, otherParent] = still.heads;
  if (parent && !otherParent && (await differencesBetween(checkout, parent, tree)).length === 0)
    return noteUnchanged(checkout);

  const move = { ref: order.branch ? `refs/heads/${order.branch}` : 'HEAD', from: parent };
  const subject = subjectLineOf(order.message);
  const entry = await tools.journal.create({
    kind: 'commit',
    subject,
    root,
    commonDir,
    move,
    partialTree: part && tree,
  });
  const work = async (): Promise<void> => {
    const isBegun = await beginWith(entry, checkout, tree);
    if (!isBegun || (await headsOf(checkout))[0] !== parent) throw new Refusal(HAS_CHANGED);
    if (!(await act.runFor(entry, git, ['commit', '--file=-'], order.message))) return;
    const [tip] = await commitsNamed(checkout, [move.ref]);
    entry.record.move = { ...move, to: tip };
  };
  const commit = (await tools.carryOut(entry, work, checkout)).isMade && entry.record.move?.to;
  return commit
    ? { isDone: true, summary: await describeCommit(checkout, tree, commit), output: act.output }
    : withEditsNamed(tools, checkout, order, refused());
}

/** A hook that fails may have edited files first, as a formatter does. */
async function withEditsNamed(
  { snapshots }: Tools,
  checkout: Checkout,
  { tree }: CommitOrder,
  landed: Landed,
): Promise<Landed> {
  const edited = await snapshots
    .take(checkout)
    .then(({ outerTree }) => differencesBetween(checkout, tree, outerTree))
    .catch(() => []);
  const files = nameFiles(edited.map(({ name }) => pathOf(name)));
  return files ? { ...landed, summary: `${landed.summary} ${files} changed meanwhile, and is left so.` } : landed;
}

export async function commitChanges(tools: Tools, act: Act, checkout: Checkout, order: CommitOrder): Promise<Landed> {
  const shown = await asShown(tools, checkout, order);
  if ('summary' in shown) return shown;
  const part = await partOf(checkout, shown.snapshot, { parent: order.commit, leftOut: order.leftOut }, NOTHING);
  if (part && 'summary' in part) return part;
  const obstacle = await obstacleTo(checkout, shown.snapshot, shown.heads, order.accepted, part);
  if (obstacle) return obstacle;
  let isCommitted = false;
  try {
    const landed = await commitStaged(tools, act, checkout, order, part);
    isCommitted = landed.isDone;
    return landed;
  } finally {
    const isUnsettled = (await tools.journal.all()).some(
      ({ phase, record }) => phase === 'begun' && record.root === checkout.root,
    );
    if (!isCommitted && !isUnsettled) await removeOwnIndexes(checkout, ['commit', 'next', 'before']);
  }
}
