import type { Landed, MergeOrder } from '@shared/landing';
import { nameFiles } from '@shared/task';
import { branchOf, type Checkout, checkoutsOf, commitsNamed, headsOf, isAncestor } from '../git/checkout';
import { type Difference, differencesBetween } from '../git/listing';
import { pathOf } from '../git/names';
import { uncommittedIn } from '../git/uncommitted';
import { type Act, gitFor } from './acts';
import { copyIndex, keepIndex } from './git-index';
import { keepPack } from './git-objects';
import { doubtAbout, refusedByGit } from './landing-checks';
import { keepingLateWrites } from './late-writes';
import { type MergePlan, NOTHING, planMerge, subjectOf } from './merge-plan';
import { inTheWayOf, keepBeforeMerge } from './merge-steps';
import { addOwnWorktree } from './own-worktree';
import { squash } from './squash';
import { reserveRoom } from './swap';
import { describeLeft, stopped, subjectLineOf, type Tools } from './tools';

/** Why the two branches are not as the user saw them. */
async function movedSince(
  checkout: Checkout,
  { branch, commit, base, baseCommit }: MergeOrder,
): Promise<Landed | undefined> {
  const [[baseNow], [head], branchNow] = await Promise.all([
    commitsNamed(checkout, [`refs/heads/${base}`]),
    headsOf(checkout),
    branchOf(checkout),
  ]);
  if (!baseNow) return stopped(`There is no branch ${base} any more. ${NOTHING}`);
  if (branchNow !== branch) return stopped(`This checkout has left ${branch} since this opened. ${NOTHING}`);
  const moved = head !== commit ? branch : baseNow !== baseCommit && base;
  return moved ? stopped(`${moved} has moved on since this opened. ${NOTHING} Check it again.`) : undefined;
}

async function uncommittedStop(
  { snapshots }: Tools,
  checkout: Checkout,
  order: MergeOrder,
): Promise<Landed | undefined> {
  const { files, inSubmodules } = await uncommittedIn(checkout, await snapshots.take(checkout), order.commit);
  const leftOut = new Set(order.leftOut);
  const paths = files.map(({ path }) => path).filter((path) => !leftOut.has(path));
  if (paths.length > 0) return stopped(`${nameFiles(paths)} must be committed first. ${NOTHING}`);
  return doubtAbout(
    inSubmodules.map(({ name }) => name),
    order.accepted,
    (names) => ({
      summary: `The edits to ${names} are not committed in their submodule, so they would not land. ${NOTHING}`,
      request: `The edits to ${names} are not committed in their submodule. Commit them there, and then commit the submodule's new commit here.`,
    }),
  );
}

/** Why the checkout that has the base cannot take a merge now, if it cannot. */
async function obstacleIn(host: Checkout, base: string): Promise<Landed | undefined> {
  // With the user's filters, since only they can tell whether a file has changed.
  const status = ['status', '--porcelain', '-z', '--untracked-files=no', '--ignore-submodules=dirty', '--no-renames'];
  const [lines, midway] = await Promise.all([
    (await gitFor(host)).fields(status, { variables: { GIT_OPTIONAL_LOCKS: '0' } }),
    commitsNamed(host, ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD']),
  ]);
  if (lines.length === 0 && !midway.some(Boolean)) return undefined;
  const files = nameFiles(lines.map((line) => pathOf(line.slice(3))));
  return hostStop(host, base, lines.length > 0 ? `uncommitted changes in ${files}` : 'a merge under way');
}

function hostStop({ root }: Checkout, base: string, what: string): Landed {
  return stopped(`${base} has ${what}. ${NOTHING}`, {
    request: `This branch cannot be merged, because ${base}, checked out in ${root}, has ${what}. Look at that work, and ask me before you commit, move or stash it. Discard nothing.`,
  });
}

async function overwriteStop(host: Checkout, base: string, differences: Difference[]): Promise<Landed | undefined> {
  const names = await inTheWayOf(host, differences);
  if (names.length === 0) return undefined;
  return hostStop(
    host,
    base,
    `its own ${nameFiles(names.map(pathOf))}, which no commit holds and the merge would overwrite`,
  );
}

async function mergeArguments(
  checkout: Checkout,
  { branch, commit, base, baseCommit }: MergeOrder,
  { rebased }: MergePlan,
): Promise<string[]> {
  const { settings } = checkout;
  const neverForwards =
    /^(false|no|off|0)$/i.test(settings.get('merge.ff') ?? '') ||
    settings.get(`branch.${base}.mergeoptions`)?.includes('--no-ff');
  const goesForward = !neverForwards && (await isAncestor(checkout, baseCommit, commit));
  // These flags override a branch's `mergeoptions`, with which git would report success and commit nothing.
  const whole = ['--no-edit', '--commit', '--no-squash', '--no-overwrite-ignore'];
  if (rebased) return ['merge', ...whole, '--ff-only', rebased];
  return ['merge', ...whole, ...(goesForward ? [] : ['-m', `Merge branch '${branch}'`]), commit];
}

function describeMerge({ base, method = 'merge' }: MergeOrder, { caughtUpWith }: MergePlan): string {
  const how = { merge: '', squash: ', as one commit', rebase: ', by a rebase' }[method];
  return `Merged into ${base}${how}.${caughtUpWith ? ` It first took the new commits of ${caughtUpWith}, as they are.` : ''}`;
}

/** The checkout that has the base, if one has. */
export async function hostOf(checkout: Checkout, base: string): Promise<string | undefined> {
  return (await checkoutsOf(checkout)).find(({ branch }) => branch === base)?.dir;
}

/** `host` is the checkout that has the base. */
export async function mergeIntoBase(
  tools: Tools,
  act: Act,
  checkout: Checkout,
  host: Checkout | undefined,
  order: MergeOrder,
): Promise<Landed> {
  const { branch, commit, base, baseCommit, message = '' } = order;
  const early =
    (await movedSince(checkout, order)) ??
    (await uncommittedStop(tools, checkout, order)) ??
    (host && (await obstacleIn(host, base)));
  if (early) return early;
  const plan = await planMerge(tools, act, checkout, host, order);
  if ('summary' in plan) return plan;
  const { tree, rebased, squashOnto } = plan;
  const differences = host ? await differencesBetween(host, baseCommit, tree) : [];
  // A rebase's hooks may have run for long.
  const late =
    host && ((rebased ? await obstacleIn(host, base) : undefined) ?? (await overwriteStop(host, base, differences)));
  if (late) return late;

  // The task's own worktree may be removed while this can still be undone.
  const [main] = await checkoutsOf(checkout);
  const entry = await tools.journal.create({
    kind: 'merge',
    subject: subjectOf(order),
    root: host?.root ?? (main?.head ? main.dir : checkout.root),
    commonDir: checkout.commonDir,
    move: { ref: `refs/heads/${base}`, from: baseCommit },
  });
  let lastStop: Landed | undefined;
  let writtenLate: string[] = [];
  const work = async (): Promise<void> => {
    const args = await mergeArguments(host ?? checkout, order, plan);
    const steps = host ? await keepBeforeMerge(entry, host, differences) : [];
    const index = host && { before: await keepIndex(entry, await copyIndex(host, 'before')), after: '' };
    // A hook may run for so long that the snapshot store is swept meanwhile.
    const pack = host && (await keepPack(entry, host, [tree], [`${baseCommit}^{tree}`, `${commit}^{tree}`]));
    const merge = { branch, commit, tree, pack, isInOwnWorktree: !host, rebased };
    await entry.save({
      steps,
      index,
      merge: squashOnto ? { ...merge, squash: { onto: squashOnto, subject: subjectLineOf(message) } } : merge,
    });
    if (host) await reserveRoom(entry);
    // Git merges only into a branch that is checked out.
    const git = host ? await gitFor(host) : await addOwnWorktree(act, await gitFor(checkout), entry, [base]);
    writtenLate = await keepingLateWrites(entry, async () => {
      // Keeping the files took time, and so may a checkout of the base have.
      lastStop =
        (await movedSince(checkout, order)) ??
        (host && (await branchOf(host)) !== base ? stopped(`${host.root} has left ${base}. ${NOTHING}`) : undefined) ??
        (host && (await overwriteStop(host, base, differences)));
      // Git has not run, so whatever differs from the kept files is someone else's.
      if (lastStop) await entry.save({ steps: [] });
      if (git && !lastStop) await (squashOnto ? squash(act, git, entry, message) : act.runFor(entry, git, args));
    });
  };
  const ending = await tools.carryOut(entry, work, host ?? checkout);
  const overtaken = nameFiles(writtenLate.map(pathOf));
  const note = overtaken && ` ${overtaken} was written to just as git replaced it. "Undo history…" has what it held.`;
  if (ending.isMade) return { isDone: true, summary: `${describeMerge(order, plan)}${note}`, output: act.output };
  return lastStop ?? refusedByGit(act, `Nothing was merged into ${base}.${describeLeft(ending)}`);
}
