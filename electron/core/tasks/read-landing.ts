// Works out what the Land dialog shows. It only looks.
import { basename } from 'node:path';
import { commentsOn, hasText, wordsWithSuggestion } from '@shared/answering';
import type { Landing, LandingFile, OpenComment } from '@shared/landing';
import { nameFiles } from '@shared/task';
import type { Base } from '../../git/base';
import { branchOf, type Checkout, commitsNamed, headsOf, isLinked } from '../../git/checkout';
import { repositoryOf } from '../../git/git-folder';
import { hasAllOf } from '../../git/landed';
import { asCommit } from '../../git/objects';
import { pushTargetOf, withoutCredentials } from '../../git/remotes';
import type { Snapshots } from '../../git/snapshots';
import { listChanges } from '../../git/tree-diff';
import { uncommittedIn } from '../../git/uncommitted';
import { type Tip, tipsOfBase, upstreamOf } from '../../git/upstream';
import { warningsAbout } from '../../git/warnings';
import type { CheckoutFiles, Checkouts } from '../checkouts/checkouts';
import { unreadAmong } from '../checkouts/unread';
import { draftMessage, draftReportedMessage, draftSquashMessage } from './commit-message';
import { reportedIn } from './reported-message';
import type { Repositories } from './repositories';
import type { TaskRecords } from './task-records';

/** A comment is shown on one line. */
const COMMENT_CHARACTERS = 200;
const MESSAGES_READ = 100;

export interface LandingSources {
  snapshots: Snapshots;
  records: TaskRecords;
  repositories: Repositories;
  checkouts: Checkouts;
  baseOf(checkout: Checkout): Promise<Base>;
}

function asListed({ path, oldPath, status, added, removed }: LandingFile): LandingFile {
  return { path, oldPath, status, added, removed };
}

function openCommentsIn({ state, drafts }: CheckoutFiles): OpenComment[] {
  const draft = drafts.get('changes');
  const sent = state.threads
    .filter(({ isResolved }) => !isResolved)
    .map(({ id, file, messages }) => ({
      id,
      file,
      text: wordsWithSuggestion(messages[0] ?? { text: '' }),
      isSent: true,
    }));
  const unsent = commentsOn(draft, 'changes').map(({ id, threadId = id, file, ...words }) => ({
    id: threadId,
    file,
    text: wordsWithSuggestion(words),
  }));
  const written = [...unsent, { text: draft.text }].filter(hasText).map((each) => ({ ...each, isSent: false }));
  return [...written, ...sent].map((each) => ({
    ...each,
    text: each.text.slice(0, COMMENT_CHARACTERS).toWellFormed(),
  }));
}

/** The name of the first tip that has all of the work up to a commit. With `needsWork`, there must be some. */
async function tipWith(
  checkout: Checkout,
  tips: Tip[],
  commit: string,
  needsWork = false,
): Promise<string | undefined> {
  for (const tip of tips) if (await hasAllOf(checkout, tip.commit, commit, needsWork)) return tip.name;
  return undefined;
}

/** The commits that no tip has, and the messages of those that are no merge, the oldest first. */
export async function ownCommits(
  { look }: Checkout,
  tips: Pick<Tip, 'commit'>[],
  head: string,
): Promise<{ count: number; messages: string[] }> {
  const range = [head, ...tips.map(({ commit }) => `^${commit}`)];
  const log = ['log', '--reverse', '--no-merges', '--no-show-signature', '--encoding=UTF-8', '--format=%B', '-z'];
  const [count, messages] = await Promise.all([
    look.text(['rev-list', '--count', ...range, '--']),
    look.text([...log, `--max-count=${MESSAGES_READ}`, ...range, '--']),
  ]);
  return { count: Number(count), messages: messages.split('\0').flatMap((message) => message.trim() || []) };
}

/** Where the work could go. What stands in for a base that has gone will do for reading, but not for landing on. */
async function targetsOf(
  checkout: Checkout,
  { name, isOwn, gone }: Base,
): Promise<Pick<Landing, 'base' | 'baseCommit' | 'pullRequestBase'> & { tips: Tip[] }> {
  if (isOwn || gone) return { tips: [] };
  const [{ local, remote }, [baseCommit]] = await Promise.all([
    tipsOfBase(checkout, name),
    commitsNamed(checkout, [`refs/heads/${name}`]),
  ]);
  const base = baseCommit && name;
  const pullRequestBase = remote ? upstreamOf(checkout, name)?.branch : base;
  return { base, baseCommit, pullRequestBase, tips: [local, remote].filter((tip) => tip !== undefined) };
}

export async function readLanding(sources: LandingSources, checkout: Checkout): Promise<Landing> {
  const { snapshots, records, repositories, checkouts, baseOf } = sources;
  const { root } = checkout;
  const [snapshot, heads, branch, base, review] = await Promise.all([
    snapshots.take(checkout),
    headsOf(checkout),
    branchOf(checkout),
    baseOf(checkout),
    checkouts.open(root),
  ]);
  const [commit] = heads;
  const [{ files, inSubmodules }, all, warnings, { tips, ...targets }] = await Promise.all([
    uncommittedIn(checkout, snapshot, commit),
    listChanges(checkout, { from: base.commit, to: snapshot.tree }),
    warningsAbout(checkout, snapshot.tree),
    targetsOf(checkout, base),
  ]);
  const target = branch === undefined ? undefined : pushTargetOf(checkout, branch);
  const isMerging = heads.length > 1;
  const [own, committed, unread, landedIn, allLandedIn] = await Promise.all([
    commit && tips.length > 0 ? ownCommits(checkout, tips, commit) : { count: 0, messages: [] },
    // During a merge of the base, HEAD lacks what that brings, which would read as deleted.
    commit && !isMerging && commit !== base.commit ? listChanges(checkout, { from: base.commit, to: commit }) : [],
    unreadAmong(checkout, review.state, snapshot.tree, all),
    commit && tipWith(checkout, tips, commit),
    files.length > 0 && tips.length > 0 && !isMerging
      ? asCommit(checkout, snapshot.outerTree, heads).then((whole) => tipWith(checkout, tips, whole, true))
      : undefined,
  ]);
  if (base.gone) warnings.push(`Its base, ${base.gone}, is gone. To merge it, choose another base in Changes.`);
  if (inSubmodules.length > 0) {
    const paths = nameFiles(inSubmodules.map(({ path }) => path));
    warnings.push(`The edits to ${paths} are not committed in their submodule, and a commit here leaves them out.`);
  }
  const [repository, task] = [repositoryOf(checkout), records.withTop(root)];
  // The base has every commit of a task that has yet to make one, though none of its work.
  const awaitsFirstCommit = task && !task.ownCommit && !task.hasLanded && own.count === 0 && files.length > 0;
  const fromPrompt = draftMessage(task?.prompt ?? '', branch ?? basename(root));
  const reported = await reportedIn(checkout, { report: review.state.report, task, head: commit, tips });
  // The prompt describes the first commit, and not what is added to it.
  const unreported = own.count > 0 ? '' : fromPrompt;
  return {
    ...targets,
    root,
    repository,
    tree: snapshot.outerTree,
    branch,
    commit,
    isMerging,
    uncommitted: files.map(asListed),
    committed: committed.map(asListed),
    unread: unread.map(({ path }) => path),
    comments: openCommentsIn(review),
    warnings,
    commits: own.count,
    landedIn: allLandedIn ?? (awaitsFirstCommit ? undefined : landedIn),
    isLanded: !isMerging && (files.length > 0 ? allLandedIn : landedIn) !== undefined,
    mergeMethod: repositories.of(repository).mergeMethod ?? 'merge',
    remote: target && withoutCredentials(target.remote),
    remoteBranch: target?.branch,
    isWorktree: isLinked(checkout),
    commitMessage: draftReportedMessage(reported.ofNextCommit, unreported) || unreported,
    squashMessage: draftSquashMessage(own.messages, fromPrompt, reported.ofBranch),
  };
}
