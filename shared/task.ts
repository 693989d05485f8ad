import { z } from 'zod';
import { messageOf } from './errors';
import { Folder, Id, ObjectId } from './ids';

/** One row of `recto conflicts --json`. One session means against its base. */
export const Conflict = z.object({ sessions: z.array(Id).min(1).max(2), files: z.array(z.string()) });
export type Conflict = z.infer<typeof Conflict>;

/** `other` is a branch. With `isMerging`, its merge has been begun, and these files are still unresolved. */
export const TabConflict = z.object({
  other: z.string(),
  files: z.array(z.string()),
  isMerging: z.boolean().optional(),
});
export type TabConflict = z.infer<typeof TabConflict>;

/** What can be done with a checkout's work. */
export const Landing = z.object({
  root: Folder,
  tree: ObjectId,
  branch: z.string().optional(),
  /** The branch that it would be merged into. */
  base: z.string().optional(),
  /** The commits that the checkout and its base are on. A click names them, and stops if either has moved. */
  commit: ObjectId.optional(),
  baseCommit: ObjectId.optional(),
  /** A merge has been begun in the checkout, so there is a commit to make even if no file differs. */
  isMerging: z.boolean(),
  /** A renamed file is one entry, as in Changes. */
  uncommitted: z.array(z.string()),
  /** What the user should know before landing, such as edits that a commit here leaves out. */
  warnings: z.array(z.string()),
  /** How many the base lacks. */
  commits: z.int(),
  remote: z.string().optional(),
  hasGh: z.boolean(),
  isWorktree: z.boolean(),
  /** The task's prompt, to begin a message with. */
  prompt: z.string().optional(),
});
export type Landing = z.infer<typeof Landing>;

export const Landed = z.object({
  isDone: z.boolean(),
  summary: z.string(),
  /** What git, the user's hooks and gh have printed. */
  output: z.string(),
  /** A message with which the agent could be asked to clear the way. */
  request: z.string().optional(),
  /** The step stopped at these files, and goes on if it is asked again with them as `accepted`. */
  doubtful: z.array(z.string()).optional(),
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
});
export type CommitOrder = z.infer<typeof CommitOrder>;

/** What the user saw when they pressed Merge. */
export const MergeOrder = Landing.pick({ branch: true, commit: true, base: true, baseCommit: true })
  .required()
  .extend({ ...StepMark.shape, accepted: z.array(z.string()).default([]) });
export type MergeOrder = z.infer<typeof MergeOrder>;

/** What the user saw when they pressed Push. */
export const PushOrder = Landing.pick({ branch: true, commit: true, remote: true })
  .required()
  .extend({ ...StepMark.shape, base: z.string().optional(), accepted: z.array(z.string()).default([]) });
export type PushOrder = z.infer<typeof PushOrder>;

const FILES_NAMED = 3;

export function nameFiles(files: string[], count: number = FILES_NAMED): string {
  const more = files.length - count;
  return files.slice(0, count).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

export function describeConflict({ other, files, isMerging }: TabConflict): string {
  if (isMerging) return `Merging ${other}: ${files.length} ${files.length === 1 ? 'file' : 'files'} unresolved`;
  return `Would conflict with ${other} in ${nameFiles(files)}`;
}
