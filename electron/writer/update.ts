// Brings a base's new commits into a task. Git makes the commits in a worktree of our own, and only when they and the
// uncommitted work are known to fit do the task's branch, index and files move.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '@shared/errors';
import type { Landed, UpdateOrder } from '@shared/landing';
import { nameFiles } from '@shared/task';
import { branchOf, type Checkout, commitsNamed, headsOf, isAncestor } from '../git/checkout';
import { type Difference, differencesBetween, isPartialClone } from '../git/listing';
import { pathOf } from '../git/names';
import { SUBMODULE_MODE } from '../git/stand-in';
import { type Act, gitFor } from './acts';
import { moveBranch } from './branch-move';
import { carriedTo, treeOnDisk, treesOf } from './carried-work';
import { removeFolder } from './folders';
import { removeOwnIndexes } from './git-index';
import type { Entry } from './journal';
import { FILES_IN_REQUEST, refusedByGit } from './landing-checks';
import { inTheWayOf } from './merge-steps';
import { makeMerge, rehearseInEarnest, replay } from './new-commits';
import { fetchFor } from './push';
import { stopped, type Tools } from './tools';
import { planUpdate } from './update-files';

const NOTHING = 'Nothing was changed.';

/** Who does the update, where, and from which commit. */
interface Job {
  tools: Tools;
  act: Act;
  checkout: Checkout;
  order: UpdateOrder;
  head: string;
}

/** `note` says why it merges though the settings prefer a rebase. */
interface Way {
  method: 'merge' | 'rebase';
  keepsMerges?: boolean;
  note?: string;
}

/** Why the checkout must be left alone. With `head`, it must still be on that commit. */
async function obstacleIn(
  checkout: Checkout,
  { branch, obstacle }: UpdateOrder,
  head?: string,
): Promise<string | undefined> {
  const { gitDir, root, look } = checkout;
  const [[now, merging, picking, reverting], own, unmerged] = await Promise.all([
    commitsNamed(checkout, ['HEAD', 'MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD']),
    branchOf(checkout),
    look.text(['ls-files', '--unmerged']),
  ]);
  const isRebasing = ['rebase-merge', 'rebase-apply'].some((name) => existsSync(join(gitDir, name)));
  const midway = isRebasing ? 'rebase' : merging ? 'merge' : picking ? 'cherry-pick' : reverting && 'revert';
  if (midway) return `A ${midway} is half done in ${root}.`;
  if (own !== branch) return `This checkout has left ${branch}.`;
  if (unmerged) return `${branch} has unresolved conflicts.`;
  if (head && now !== head) return `${branch} has moved on meanwhile.`;
  return obstacle();
}

async function wayFor({ checkout: { settings, look }, order: { branch, base, onto }, head }: Job): Promise<Way> {
  const preference = [`branch.${branch}.rebase`, `branch.${base}.rebase`, 'pull.rebase']
    .map((key) => settings.get(key))
    .find((value) => value !== undefined);
  if (/^(false|no|off|0|)$/i.test(preference ?? '')) return { method: 'merge' };
  // A branch that has any of the commits to be rewritten has one of the oldest among them.
  const commits = (await look.lines(['rev-list', '--parents', head, `^${onto.commit}`])).map((line) => line.split(' '));
  const own = new Set(commits.map(([commit]) => commit));
  const oldest = commits.filter(([, ...parents]) => !parents.some((parent) => own.has(parent)));
  const search = ['for-each-ref', '--format=%(refname)', ...oldest.map(([commit]) => `--contains=${commit}`)];
  const holders = oldest.length > 0 ? await look.lines([...search, 'refs/heads', 'refs/remotes']) : [];
  const other = holders.find((ref) => ref !== `refs/heads/${branch}`)?.replace(/^refs\/\w+\//, '');
  if (other) return { method: 'merge', note: `A rebase would have rewritten commits that are on ${other} too.` };
  return { method: 'rebase', keepsMerges: /^m(erges)?$/.test(preference ?? '') };
}

/** `what` is the subject of "conflicts". */
function conflictStop({ order: { onto } }: Job, { method }: Way, what: string, files: string[]): Landed {
  const task = method === 'merge' ? `Merge ${onto.name} into this branch.` : `Rebase this branch onto ${onto.name}.`;
  const conflict = (count?: number): string => `${what} conflicts with ${onto.name} in ${nameFiles(files, count)}.`;
  return stopped(`${conflict()} ${NOTHING}`, {
    request: `${task} ${conflict(FILES_IN_REQUEST)} Resolve the conflicts so that both sides' work is kept. Keep all uncommitted work, and leave it uncommitted.`,
  });
}

function subjectOf({ branch, onto }: UpdateOrder): string {
  return `${branch} from ${onto.name}`;
}

/** The commit that the branch is to move to, and the way by which it was made. */
async function makeCommit(job: Job): Promise<(Way & { commit: string }) | Landed> {
  const { tools, act, checkout, order, head } = job;
  const { branch, onto } = order;
  if (order.landed === head) return { method: 'merge', commit: onto.commit };
  let way = await wayFor(job);
  if (await isAncestor(checkout, head, onto.commit)) return { ...way, commit: onto.commit };
  const rehearsal = await rehearseInEarnest(checkout, head, onto.commit);
  const given = { kind: 'update', subject: subjectOf(order), commit: head, onto: onto.commit } as const;
  if (way.method === 'rebase') {
    const replayed = await replay(tools, act, checkout, { ...given, rehearsal, keepsMerges: way.keepsMerges });
    if (replayed.outcome === 'made') return { ...way, commit: replayed.commit };
    if (replayed.outcome === 'refused') return refusedByGit(act, NOTHING);
    if (replayed.outcome === 'conflict')
      return conflictStop(job, way, `The commit ${replayed.culprit}`, replayed.files);
    way = { method: 'merge', note: 'A rebase would have dropped changes that were made in an earlier merge.' };
  }
  if (rehearsal.conflicts.length > 0) return conflictStop(job, way, branch, rehearsal.conflicts);
  const commit = await makeMerge(tools, act, checkout, { ...given, message: `Merge ${onto.name} into ${branch}` });
  return commit ? { ...way, commit } : refusedByGit(act, NOTHING);
}

async function overwriteStop(
  { checkout, order: { branch, onto } }: Job,
  differences: Difference[],
): Promise<Landed | undefined> {
  const paths = (await inTheWayOf(checkout, differences)).map(pathOf);
  if (paths.length === 0) return undefined;
  const cause = (count?: number): string =>
    `${branch} has its own ${nameFiles(paths, count)}, which git ignores and ${onto.name} would overwrite.`;
  return stopped(`${cause()} ${NOTHING}`, {
    request: `${cause(FILES_IN_REQUEST)} Keep what is there under another name, and then bring ${onto.name} into this branch. Keep all uncommitted work, and leave it uncommitted.`,
  });
}

/** Moves the checkout to the entry's commit. Gives the files that it changes, or why it has not begun. */
async function moveCheckout(job: Job, way: Way & { commit: string }, entry: Entry): Promise<Difference[] | Landed> {
  const { tools, act, checkout, order, head } = job;
  const now = await treesOf(tools, checkout, head);
  // Merging the uncommitted work reads files, and a look fetches none.
  if (isPartialClone(checkout)) await fetchFor(act, checkout, [{ from: head, to: way.commit }]);
  const { trees: next, conflicts } = await carriedTo(checkout, now, { head, commit: way.commit });
  if (conflicts.length > 0) return conflictStop(job, way, 'Uncommitted work', conflicts);
  const differences = await differencesBetween(checkout, now.onDisk, next.onDisk);
  const inTheWay = await overwriteStop(job, differences);
  if (inTheWay) return inTheWay;
  const folder = entry.path('new-files');
  const plan = await planUpdate(act, checkout, { now, next, differences, folder });
  if (!plan) return refusedByGit(act, NOTHING);
  // The plan has read the files, and is good only if they were still those that were merged.
  const names = new Set(differences.map(({ name }) => name));
  const since = await differencesBetween(checkout, now.onDisk, await treeOnDisk(tools, checkout, now.staged));
  const edited = since.filter(({ name }) => names.has(name)).map(({ name }) => pathOf(name));
  if (edited.length > 0) return stopped(`${nameFiles(edited)} is being written just now. ${NOTHING}`);
  const late = await overwriteStop(job, differences);
  if (late) return late;
  const lastCheck = async (): Promise<void> => {
    // The entry has kept its own copy of them by now.
    await removeFolder(folder);
    const obstacle = act.isStopped ? 'Stopped.' : await obstacleIn(checkout, order, head);
    if (obstacle) throw new Refusal(`${obstacle} ${NOTHING}`);
  };
  await moveBranch(tools, entry, checkout, {
    plan,
    isHere: true,
    reason: `recto: update from ${order.onto.name}`,
    lastCheck,
  });
  return differences;
}

/** As after git's own merge, where this hook often installs what the base has added. */
async function runPostMerge({ act, checkout, head }: Job): Promise<void> {
  const git = await gitFor(checkout);
  await git.run(['update-ref', 'ORIG_HEAD', head]);
  await act.run(git, ['hook', 'run', '--ignore-missing', 'post-merge', '--', '0']);
}

function describeUpdate(
  { branch, onto }: UpdateOrder,
  made: Way & { commit: string },
  differences: Difference[],
): string {
  const submodules = differences.filter(({ after }) => after?.mode === SUBMODULE_MODE).map(({ name }) => pathOf(name));
  const done = made.method === 'merge' ? `Merged ${onto.name} into ${branch}.` : `Rebased ${branch} onto ${onto.name}.`;
  return [
    made.commit === onto.commit ? `${branch} is now level with ${onto.name}.` : done,
    made.note,
    submodules.length > 0 && `Run "git submodule update --init" there for ${nameFiles(submodules)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export async function updateTask(tools: Tools, act: Act, checkout: Checkout, order: UpdateOrder): Promise<Landed> {
  const [{ root, commonDir }, { branch, onto }] = [checkout, order];
  const [[head], obstacle] = await Promise.all([headsOf(checkout), obstacleIn(checkout, order)]);
  if (obstacle || !head) return stopped(`${obstacle ?? `${branch} has no commit yet.`} ${NOTHING}`);
  if (!(await commitsNamed(checkout, [onto.commit]))[0])
    return stopped(`This repository no longer has that commit of ${onto.name}. ${NOTHING}`);
  if (await isAncestor(checkout, onto.commit, head)) return stopped(`${branch} has all of ${onto.name} already.`);
  const job = { tools, act, checkout, order, head };
  const made = await makeCommit(job);
  if ('summary' in made) return made;
  // A hook may have run for long.
  const later = await obstacleIn(checkout, order, head);
  if (later) return stopped(`${later} ${NOTHING}`);

  const move = { ref: `refs/heads/${branch}`, from: head, to: made.commit };
  const entry = await tools.journal.create({ kind: 'update', subject: subjectOf(order), root, commonDir, move });
  let moved: Difference[] | Landed = [];
  const work = async (): Promise<void> => {
    try {
      moved = await moveCheckout(job, made, entry);
    } finally {
      if (!entry.phase) await removeOwnIndexes(checkout, ['next', 'before']);
    }
  };
  const ending = await tools
    .carryOut(entry, work, checkout)
    .catch((error: unknown) => (error instanceof Refusal ? stopped(error.message) : Promise.reject(error)));
  if ('summary' in ending) return ending;
  if (!Array.isArray(moved)) return moved;
  if (!ending.isMade) return stopped(`${branch} has moved on meanwhile. ${NOTHING}`);
  if (made.method === 'merge') await runPostMerge(job);
  return { isDone: true, summary: describeUpdate(order, made, moved), output: act.output };
}
