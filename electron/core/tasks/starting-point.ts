// Works out a new task's base and branches, and what the user should be told of them. It changes nothing.
import { Refusal } from '@shared/errors';
import type { Outlook } from '@shared/new-task';
import { nameFiles } from '@shared/task';
import { cleanTitle } from '@shared/titles';
import type { Fork } from '@shared/topic';
import { branchOf, type Checkout, checkoutsOf, isAncestor } from '../../git/checkout';
import { repositoryOf } from '../../git/git-folder';
import { findBase, localBranchIn, subjectsLeftOut, type TaskBase } from '../../git/task-base';
import { checkBranchName, type ExistingBranch, findBranch, freeWorktreeFor } from '../../git/task-branch';
import { latestTips, tipsOfBase } from '../../git/upstream';
import type { Writer } from '../../writer/writer';
import type { TaskRecord, TaskRecords } from './task-records';

const COMMITS_NAMED = 5;

export interface Asked {
  base?: string;
  prefersLocal?: boolean;
  branch?: string;
  fork?: Fork;
}

export interface TaskBranch extends Pick<TaskRecord, 'ownCommit'> {
  order: Parameters<Writer['addWorktree']>[1];
}

export interface StartingPoint extends Outlook {
  base?: string;
  commit: string;
  /** One for each agent. Absent if no branch was named. */
  branches?: TaskBranch[];
}

function commits(count: number, kind = ''): string {
  return `${count} ${kind}${count === 1 ? 'commit' : 'commits'}`;
}

/** Fills in the checkout's own branch, and reads the spellings that ask for a local one. */
export async function withBase(checkout: Checkout, asked: Asked): Promise<Asked> {
  const { base, prefersLocal, branch, fork } = asked;
  if (branch !== undefined) checkBranchName(branch);
  if (base === undefined || base === 'HEAD')
    return { branch, fork, base: await branchOf(checkout), prefersLocal: prefersLocal || base === 'HEAD' };
  const local = localBranchIn(base);
  return {
    branch,
    fork,
    base: local ?? base.replace(/^refs\/remotes\//, ''),
    prefersLocal: prefersLocal || Boolean(local),
  };
}

/** Several agents get a branch each. */
export function namesFor(stem: string, agents: string[]): string[] {
  return agents.length > 1 ? agents.map((id) => `${stem}-${id}`) : [stem];
}

async function outlookFrom(checkout: Checkout, base: TaskBase): Promise<Outlook> {
  const { name, start, tips } = base;
  const { local, remote, unpushed, unpulled } = tips;
  const from = start.name;
  if (!local || !remote) return { from, remarks: [] };
  if (start === local) {
    const includes = unpushed > 0 ? [`The task includes ${commits(unpushed, 'unpushed ')} of ${name}.`] : [];
    const lacks = unpulled > 0 ? [`It lacks ${commits(unpulled)} of ${remote.name}.`] : [];
    return { from, remarks: [...includes, ...lacks] };
  }
  if (unpushed === 0) return { from, remarks: [] };
  const subjects = (await subjectsLeftOut(checkout, base, COMMITS_NAMED)).map(cleanTitle);
  const more = unpushed > subjects.length ? [`and ${unpushed - subjects.length} more`] : [];
  const opening = `The task starts from ${from}, and leaves out ${commits(unpushed, 'unpushed ')} of ${name}:`;
  return { from, remarks: [[opening, ...subjects, ...more].join('\n  ')], localBase: name };
}

async function remarksOnTakingUp(checkout: Checkout, { name, follows }: ExistingBranch): Promise<string[]> {
  if (follows) return [`It starts from ${follows.name}, and follows it.`];
  const { remote, unpulled } = await tipsOfBase(checkout, name);
  const behind = remote && unpulled > 0 ? `, which is ${commits(unpulled)} behind ${remote.name}` : '';
  return [`It takes up your branch ${name}${behind}.`];
}

async function ownCommitOf(checkout: Checkout, { tips }: TaskBase, commit: string): Promise<string | undefined> {
  const isInBase = await Promise.all(latestTips(tips).map((tip) => isAncestor(checkout, commit, tip.commit)));
  return isInBase.includes(true) ? undefined : commit;
}

/** A new branch at a commit, for a task that tries a turn again. It never takes up a branch that exists. */
export async function startingPointAt(
  checkout: Checkout,
  { base, branch = '' }: Asked,
  commit: string,
): Promise<StartingPoint> {
  if (await findBranch(checkout, branch))
    throw new Refusal(`A branch named ${branch} already exists. Choose another name.`);
  return { from: commit.slice(0, 7), remarks: [], base, commit, branches: [{ order: { branch, from: commit } }] };
}

/** `asked` has been through `withBase`. Throws if the base is not there, or a branch is in use. */
export async function findStartingPoint(
  checkout: Checkout,
  records: Pick<TaskRecords, 'unarchived'>,
  asked: Asked,
  agents: string[],
): Promise<StartingPoint> {
  const { branch, fork } = asked;
  const [base, existing, all] = await Promise.all([
    findBase(checkout, asked.base, asked.prefersLocal),
    branch === undefined ? undefined : findBranch(checkout, branch),
    branch === undefined ? [] : checkoutsOf(checkout),
  ]);
  const { commit } = existing ?? fork ?? base.start;
  const outlookOfNew = async (): Promise<Outlook> =>
    fork ? { from: `the fork’s ${commit.slice(0, 7)}`, remarks: [] } : outlookFrom(checkout, base);
  if (branch === undefined) return { ...(await outlookOfNew()), base: base.name, commit };

  const names = namesFor(existing?.name ?? branch, agents);
  const isAlone = names.length === 1;
  for (const name of names) {
    const task = records.unarchived.find((each) => each.repository === repositoryOf(checkout) && each.branch === name);
    if (task) throw new Refusal(`A branch named ${name} already exists, and is in use by the task in ${task.top}.`);
    await freeWorktreeFor(all, name);
    if (name === base.name) throw new Refusal(`${name} is the task's base, so it cannot be its branch too.`);
    if (!isAlone && (await findBranch(checkout, name)))
      throw new Refusal(`A branch named ${name} already exists. Choose another name.`);
  }
  const takingUp = isAlone && existing && { isTakenUp: !existing.follows, follows: existing.follows };
  const pushesTo = isAlone && !existing ? fork?.pushesTo : undefined;
  const ownCommit = (existing ?? fork) && (await ownCommitOf(checkout, base, commit));
  const branches = names.map((name) => ({ order: { branch: name, from: commit, pushesTo, ...takingUp }, ownCommit }));
  const point = { base: base.name, commit, branches };
  if (!existing) return { ...point, ...(await outlookOfNew()) };
  const from = existing.follows?.name ?? existing.name;
  const remarks = isAlone ? await remarksOnTakingUp(checkout, existing) : [`${nameFiles(names)} start from ${from}.`];
  return { ...point, from, remarks };
}
