// Which commit a new task starts from.
import { isBranchName } from '@shared/branch-name';
import { Refusal } from '@shared/errors';
import { type Checkout, commitsNamed } from './checkout';
import { type BaseTips, remotesOf, type Tip, tipsOfBase, upstreamOf } from './upstream';

const SHORT_ID_CHARACTERS = 12;

export interface TaskBase {
  /** As the user knows it. Absent for a detached HEAD. */
  name?: string;
  start: Tip;
  tips: BaseTips;
}

/** Nothing has a name that was given, as far as the last fetch tells. */
export class NotKnown extends Refusal {}

/** A branch's full name, as in "refs/heads/main", asks for the local one. */
export function localBranchIn(base: string): string | undefined {
  return /^(?:refs\/)?heads\/(.+)$/.exec(base)?.[1];
}

/** The remote that a branch is set to follow, if the repository no longer has it. Git also takes an address there. */
export function missingRemoteOf(checkout: Checkout, branch: string): string | undefined {
  const remote = checkout.settings.get(`branch.${branch}.remote`);
  return remote && !/^\.$|[:/\\]/.test(remote) && !remotesOf(checkout).includes(remote) ? remote : undefined;
}

function unknownBase(checkout: Checkout, base: string): Error {
  const [, remote = ''] = /^([^/]+)\//.exec(base) ?? [];
  const norRemote = remote && !remotesOf(checkout).includes(remote) ? `, and no remote is named ${remote}` : '';
  return new NotKnown(`The base "${base}" is no branch, tag or commit of ${checkout.root}${norRemote}.`);
}

function noCommit({ root }: Checkout): Error {
  return new Refusal(`${root} has no commit yet, so there is nothing to branch from.`);
}

function atCommit(commit: string): TaskBase {
  const start = { name: commit.slice(0, SHORT_ID_CHARACTERS), commit };
  return { start, tips: { local: start, unpushed: 0, unpulled: 0 } };
}

/** The base is named by its commit, since a name such as HEAD~2 would mean another in the task's own worktree. */
async function atRevision(checkout: Checkout, revision: string): Promise<TaskBase> {
  const [commit] = await commitsNamed(checkout, [revision]);
  if (!commit) throw unknownBase(checkout, revision);
  const base = atCommit(commit);
  return { ...base, name: base.start.name };
}

/** The remote's tip, unless the local base has all of that and more. With no `base` it is a detached HEAD's commit. */
export async function findBase(checkout: Checkout, base: string | undefined, prefersLocal = false): Promise<TaskBase> {
  if (base === undefined) {
    const [commit] = await commitsNamed(checkout, ['HEAD']);
    if (!commit) throw noCommit(checkout);
    return atCommit(commit);
  }
  if (!isBranchName(base)) return atRevision(checkout, base);
  const upstream = upstreamOf(checkout, base);
  const [tips, [branch, tag, namesake, head]] = await Promise.all([
    tipsOfBase(checkout, base),
    commitsNamed(checkout, [`refs/heads/${base}`, `refs/tags/${base}`, `refs/heads/${upstream?.branch}`, 'HEAD']),
  ]);
  const { local, remote, unpushed, unpulled } = tips;
  if (local && branch) {
    const isLocal = prefersLocal || (unpushed > 0 && unpulled === 0);
    return { name: base, start: isLocal ? local : (remote ?? local), tips };
  }
  if (local && tag) return { name: base, start: local, tips: { local, unpushed: 0, unpulled: 0 } };
  if (remote && upstream && !local) {
    // Work that starts from origin/main lands on main, where there is one.
    const isFollowed = namesake && upstreamOf(checkout, upstream.branch)?.name === remote.name;
    if (!isFollowed) return { name: remote.name, start: remote, tips };
    const both = await tipsOfBase(checkout, upstream.branch);
    return { name: upstream.branch, start: (prefersLocal && both.local) || remote, tips: both };
  }
  if (!local) throw head ? unknownBase(checkout, base) : noCommit(checkout);
  return atRevision(checkout, base);
}

/** The local base's unpushed commits that a task from `start` lacks, the latest first. */
export async function subjectsLeftOut({ look }: Checkout, { start, tips }: TaskBase, most: number): Promise<string[]> {
  if (!tips.local || start === tips.local || tips.unpushed === 0) return [];
  const range = `${start.commit}..${tips.local.commit}`;
  const lines = await look.lines(['rev-list', `--max-count=${most}`, '--format=%h %s', range]);
  // Git puts a line that names the commit before each.
  return lines.filter((_line, at) => at % 2 === 1);
}
