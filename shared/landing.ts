// Committing a checkout's work, bringing it up to date, and getting it into its base.
import { z } from 'zod';
import { request } from './calls';
import { messageOf } from './errors';
import { Folder, Id, ObjectId } from './ids';
import { directory as checkout, unhurried } from './request-parts';
import { ChangedFile } from './review';

export const MergeMethod = z.enum(['merge', 'squash', 'rebase']);
export type MergeMethod = z.infer<typeof MergeMethod>;

/** A renamed file is one entry, as in Changes. */
export const LandingFile = ChangedFile.pick({ path: true, oldPath: true, status: true, added: true, removed: true });
export type LandingFile = z.infer<typeof LandingFile>;

/** `id` is the one by which Changes finds it. */
export const OpenComment = z.object({
  id: z.string().optional(),
  file: z.string().optional(),
  text: z.string(),
  isSent: z.boolean(),
});
export type OpenComment = z.infer<typeof OpenComment>;

/** What can be done with a checkout's work. */
export const Landing = z.object({
  root: Folder,
  repository: Folder,
  tree: ObjectId,
  branch: z.string().optional(),
  /** The local branch that it would be merged into. */
  base: z.string().optional(),
  /** The branch that a pull request would be against, by its name on the remote. */
  pullRequestBase: z.string().optional(),
  /** The commits that the checkout and its base are on. A click names them, and stops if either has moved. */
  commit: ObjectId.optional(),
  baseCommit: ObjectId.optional(),
  /** A merge has been begun in the checkout, so there is a commit to make even if no file differs. */
  isMerging: z.boolean(),
  uncommitted: z.array(LandingFile),
  /** What its own commits have changed. */
  committed: z.array(LandingFile),
  /** The paths of the files that the user has not read as they are now. */
  unread: z.array(z.string()),
  comments: z.array(OpenComment),
  /** What the user should know before landing, such as edits that a commit here leaves out. */
  warnings: z.array(z.string()),
  /** How many neither the base nor its remote's branch has. */
  commits: z.int(),
  /** The base, or its remote's branch, if that has all of the committed work, even as a squash or a rebase. */
  landedIn: z.string().optional(),
  /** It has the uncommitted work too, or there is none. */
  isLanded: z.boolean(),
  mergeMethod: MergeMethod,
  /** Where it would be pushed: a remote's name, or a fork's address, and the branch there. */
  remote: z.string().optional(),
  remoteBranch: z.string().optional(),
  isWorktree: z.boolean(),
  /** Messages for the user to begin with. */
  commitMessage: z.string(),
  squashMessage: z.string(),
});
export type Landing = z.infer<typeof Landing>;

/** What a forced push of `commit` would do to a remote's branch that is at `replaces`. */
export const Overwrite = z.object({
  commit: ObjectId,
  replaces: ObjectId,
  /** How many commits the branch would lose, and the latest of them. */
  count: z.int(),
  dropped: z.array(z.object({ commit: ObjectId, author: z.string(), subject: z.string() })),
});
export type Overwrite = z.infer<typeof Overwrite>;

export const Landed = z.object({
  isDone: z.boolean(),
  summary: z.string(),
  /** What git and the user's hooks have printed. */
  output: z.string(),
  /** A message with which the agent could be asked to clear the way. */
  request: z.string().optional(),
  /** The step stopped at these files, and goes on if it is asked again with them as `accepted`. */
  doubtful: z.array(z.string()).optional(),
  /** The push stopped at commits that it would drop, and goes on if it is asked again with their `replaces`. */
  overwrite: Overwrite.optional(),
  url: z.string().optional(),
});
export type Landed = z.infer<typeof Landed>;

export function notLanded(reason: unknown): Landed {
  return { isDone: false, summary: messageOf(reason), output: '' };
}

/** `stepId` names one click. With `isRecall` nothing is done, and the reply is how that click's step ended. */
export const StepMark = z.object({ stepId: Id.optional(), isRecall: z.boolean().optional() });
export type StepMark = z.infer<typeof StepMark>;

/** What the user saw when they pressed Commit. */
export const CommitOrder = Landing.pick({ tree: true, branch: true, commit: true }).extend({
  ...StepMark.shape,
  message: z.string(),
  accepted: z.array(z.string()).default([]),
  /** The changed files that stay uncommitted. Of a renamed file, both of its paths. */
  leftOut: z.array(z.string()).optional(),
});
export type CommitOrder = z.infer<typeof CommitOrder>;

/** What the user saw when they pressed Merge. */
export const MergeOrder = Landing.pick({ branch: true, commit: true, base: true, baseCommit: true })
  .required()
  .extend({
    ...StepMark.shape,
    accepted: z.array(z.string()).default([]),
    /** By default a merge. */
    method: MergeMethod.optional(),
    /** For the one commit of a squash. */
    message: z.string().optional(),
    /** The uncommitted files that the user has chosen not to land. Any other stops the merge. */
    leftOut: z.array(z.string()).optional(),
  });
export type MergeOrder = z.infer<typeof MergeOrder>;

/** What the user saw when they pressed Push. */
export const PushOrder = Landing.pick({ branch: true, commit: true, remote: true })
  .required()
  .extend({
    ...StepMark.shape,
    /** By default the branch's own name. */
    remoteBranch: z.string().optional(),
    base: z.string().optional(),
    accepted: z.array(z.string()).default([]),
    /** The uncommitted files that the user has chosen not to land. */
    leftOut: z.array(z.string()).optional(),
    /** Forces the push, for as long as the remote's branch is at this commit. */
    replaces: ObjectId.optional(),
  });
export type PushOrder = z.infer<typeof PushOrder>;

/** What the user saw when they pressed Update. `onto` is the base's latest commit, under a name such as "origin/main". */
export interface UpdateOrder {
  branch: string;
  base: string;
  onto: { name: string; commit: string };
  /** A commit of the task's whose work `onto` has already, as after a squash. */
  landed?: string;
  /** Is asked again just before anything is written. Gives why the checkout must be left alone now, if it must. */
  obstacle(): string | undefined;
}

export const landingRequests = {
  'landing.read': request(checkout, Landing, { lane: 'bulk' }),
  /** The choice is kept for the checkout's repository. */
  'landing.chooseMethod': request(checkout.extend({ method: MergeMethod })),
  'landing.commit': request(checkout.extend(CommitOrder.shape), Landed, unhurried),
  'landing.merge': request(checkout.extend(MergeOrder.shape), Landed, unhurried),
  'landing.push': request(checkout.extend(PushOrder.shape), Landed, unhurried),
};
