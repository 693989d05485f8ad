// A branch's pull request. GitLab's merge request is one too.
import { z } from 'zod';
import { request } from './calls';
import { ObjectId } from './ids';
import { Landed, MergeMethod, PushOrder, StepMark } from './landing';
import { directory as checkout, unhurried } from './request-parts';

/** One of the forge's own checks, such as a job of a workflow or pipeline. */
export const ForgeCheck = z.object({
  /** Differs for each run of it. Only the forge's adapter reads it. */
  id: z.string(),
  name: z.string(),
  url: z.string().optional(),
});
export type ForgeCheck = z.infer<typeof ForgeCheck>;

/** As the forge tells it. */
export const PullRequest = z.object({
  number: z.int(),
  url: z.string(),
  title: z.string(),
  state: z.enum(['open', 'merged', 'closed']),
  isDraft: z.boolean(),
  base: z.string(),
  /** Its latest. The checks are of this one. */
  commit: ObjectId,
  checks: z.object({
    state: z.enum(['pending', 'passed', 'failed', 'none']),
    passed: z.int(),
    total: z.int(),
    failed: z.array(ForgeCheck),
  }),
  /** With `none`, the forge asks for no review and has had none. */
  review: z.enum(['approved', 'changes-requested', 'awaited', 'none']),
  /** `blocked` is by one of the forge's rules, and `unknown` is while the forge works it out. */
  merge: z.enum(['ready', 'conflicts', 'behind', 'blocked', 'unknown']),
  /** Reviewers' threads that nobody has resolved. GitHub's are counted among the latest 100. */
  openThreads: z.int().default(0),
  /** Differs after any comment, reply, edit or resolution, so that its threads are read only then. */
  activity: z.string(),
});
export type PullRequest = z.infer<typeof PullRequest>;

export const PullRequestView = PullRequest.extend({
  /** The checkout has no commit and no edit that the pull request lacks. */
  hasAllWork: z.boolean(),
  /** The checkout's commit, if the pull request has that and all before it. */
  included: ObjectId.optional(),
  /** It has commits that were never in the checkout's branch, such as a reviewer's. */
  hasOthersCommits: z.boolean().optional(),
  /** The logs of all of its failed checks have gone to an agent. */
  areFailuresSent: z.boolean().optional(),
  /** When the forge last told of it. ISO 8601. */
  lookedAt: z.string(),
  /** Why the forge has not been heard from since. */
  trouble: z.string().optional(),
  /** With `trouble`, when Recto will ask again by itself, in epoch milliseconds. */
  asksAgainAt: z.number().optional(),
});
export type PullRequestView = z.infer<typeof PullRequestView>;

export const PullRequestNews = z.enum(['failed', 'changes-requested', 'merged']);

export function isMergeable({ state, isDraft, checks, review, merge }: PullRequest): boolean {
  const isCheckedAndReviewed = ['passed', 'none'].includes(checks.state) && ['approved', 'none'].includes(review);
  return state === 'open' && !isDraft && merge === 'ready' && isCheckedAndReviewed;
}

/** What most needs saying of it, as in "changes requested" or "3 of 4 checks". */
export function pullRequestWords(pullRequest: PullRequest): string {
  const { state, isDraft, checks, review, merge } = pullRequest;
  if (state !== 'open') return state;
  if (checks.state === 'failed')
    return checks.failed.length > 1 ? `${checks.failed.length} checks failed` : 'check failed';
  if (review === 'changes-requested') return 'changes requested';
  if (merge === 'conflicts') return 'has conflicts';
  if (checks.state === 'pending') return `${checks.passed} of ${checks.total} checks`;
  if (isDraft) return 'draft';
  if (review === 'awaited') return 'awaits review';
  if (isMergeable(pullRequest)) return review === 'approved' ? 'approved' : 'can be merged';
  return merge === 'behind' ? 'behind its base' : merge === 'blocked' ? 'blocked' : 'open';
}

/** What a checkout's forge allows, and what a new pull request would begin as. */
export const ForgeOffer = z.object({
  /** "GitHub" or "GitLab". */
  forge: z.string(),
  /** The path of the project that pull requests are against. */
  project: z.string(),
  /** The path of the fork that the branch is pushed to. */
  fork: z.string().optional(),
  mergeMethods: z.array(MergeMethod),
  /** Absent on the project's default branch. */
  draft: z.object({ title: z.string(), body: z.string(), base: z.string() }).optional(),
});
export type ForgeOffer = z.infer<typeof ForgeOffer>;

/** What the user saw when they pressed "Open pull request". */
export const OpenOrder = PushOrder.extend({
  project: z.string(),
  base: z.string(),
  title: z.string(),
  body: z.string(),
  isDraft: z.boolean(),
});
export type OpenOrder = z.infer<typeof OpenOrder>;

/** The pull request as the user saw it. */
export const PullRequestOrder = PullRequest.pick({ number: true, commit: true, base: true }).extend(StepMark.shape);
export type PullRequestOrder = z.infer<typeof PullRequestOrder>;

export const pullRequestRequests = {
  /** It fails with the reason if there is no forge to be had. `base` is the checkout's, by its name on the remote. */
  'pullRequests.offer': request(checkout.extend({ base: z.string().optional() }), ForgeOffer, unhurried),
  'pullRequests.refresh': request(checkout, z.void(), unhurried),
  'pullRequests.open': request(checkout.extend(OpenOrder.shape), Landed, unhurried),
  /** As `landing.push`, and then it looks at the pull request. */
  'pullRequests.push': request(checkout.extend(PushOrder.shape), Landed, unhurried),
  /** Brings its commits into the checkout, as an update does the base's. */
  'pullRequests.takeCommits': request(checkout.extend(PullRequestOrder.shape), Landed, unhurried),
  'pullRequests.markReady': request(checkout.extend(PullRequestOrder.shape), Landed, unhurried),
  'pullRequests.merge': request(checkout.extend({ ...PullRequestOrder.shape, method: MergeMethod }), Landed, unhurried),
  /** `checks` are the ids of the failed checks that the user saw. */
  'pullRequests.sendFailures': request(checkout.extend({ checks: z.array(z.string()).min(1) }), z.void(), unhurried),
};
