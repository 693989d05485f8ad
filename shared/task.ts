import { z } from 'zod';
import { CheckView } from './check';
import { Folder, Id, ObjectId } from './ids';
import { PullRequestView } from './pull-request';
import { WaitView } from './task-wait';
import { TogetherView } from './together';

/** One row of `recto conflicts --json`. One session means against its base. */
export const Conflict = z.object({ sessions: z.array(Id).min(1).max(2), files: z.array(z.string()) });
export type Conflict = z.infer<typeof Conflict>;

/** `other` is a branch. With `isMerging`, its merge has been begun, and these files are still unresolved. */
export const TabConflict = z.object({
  other: z.string(),
  files: z.array(z.string()),
  isMerging: z.boolean().optional(),
  /** The title of the other task, if `other` is a task's branch and not the base. */
  overlaps: z.string().optional(),
});
export type TabConflict = z.infer<typeof TabConflict>;

/** In the order in which the Tasks view lists them. */
export const Stage = z.enum([
  'needs-you',
  'failing',
  'to-review',
  'ready',
  'with-reviewers',
  'working',
  'waiting',
  'empty',
  'landed',
  'archived',
]);
export type Stage = z.infer<typeof Stage>;

/** What git and the review say of a task's work, committed or not. */
export const TaskFigures = z.object({
  /** The commits that only the task has, and those of the base that it lacks. */
  ahead: z.int(),
  behind: z.int(),
  /** What Update would bring in, under a name such as "origin/main". Absent if the task is not behind. */
  latest: z.object({ name: z.string(), commit: ObjectId }).optional(),
  files: z.int(),
  added: z.int(),
  removed: z.int(),
  /** The changed files that the user has not read as they are now. */
  unread: z.int(),
  openComments: z.int(),
  /** The base has all of the task's work, here or on the remote. */
  isLanded: z.boolean(),
  /** How many files the user chose not to land with the rest. */
  leftOut: z.int().optional(),
});
export type TaskFigures = z.infer<typeof TaskFigures>;

/** The turn that a task tries again: its number in its conversation, and its checkout. */
export const RetryOf = z.object({ dir: Folder, branch: z.string().optional(), isTask: z.boolean(), turn: z.int() });
export type RetryOf = z.infer<typeof RetryOf>;

export const TaskView = TaskFigures.extend({
  /** Tells a task from an archived one that had the same folder. */
  id: Id,
  /** The top of its worktree. */
  dir: Folder,
  /** The repository's own checkout, or its folder if it is bare. */
  repository: Folder,
  workspace: Folder,
  /** Null for this machine. */
  host: z.string().nullable(),
  branch: z.string(),
  base: z.string(),
  title: z.string(),
  stage: Stage,
  /** When its lead's state last changed, or else when it was started or archived. ISO 8601. */
  since: z.string(),
  agent: Id.optional(),
  agentName: z.string().optional(),
  /** The session that its row stands for: its lead, or its set-up until the agent starts. */
  leadId: Id.optional(),
  /** All its sessions, in the order of their tabs. */
  sessions: z.array(Id),
  /** An agent is at work in it, or is waiting in the middle of a turn, so it cannot be updated. */
  isBusy: z.boolean(),
  conflicts: z.array(TabConflict),
  check: CheckView.optional(),
  pullRequest: PullRequestView.optional(),
  /** The same for the tasks that were started together from one prompt, and for a task and its retries. */
  group: Id.optional(),
  retryOf: RetryOf.optional(),
  /** What it is waiting for before it starts. */
  wait: WaitView.optional(),
  /** Why it is failing, or cannot be read. */
  problem: z.string().optional(),
  /** Until when an archived task can be brought back. ISO 8601. */
  keptUntil: z.string().optional(),
});
export type TaskView = z.infer<typeof TaskView>;

/** A repository that has open tasks. */
export const RepositoryView = z.object({
  dir: Folder,
  name: z.string(),
  /** A base of one of its tasks follows a remote's branch. */
  hasRemote: z.boolean(),
  /** Absent until the user has been asked. */
  keepsFetching: z.boolean().optional(),
  /** ISO 8601. */
  fetchedAt: z.string().optional(),
  /** Why the last fetch failed. */
  problem: z.string().optional(),
  together: TogetherView.optional(),
});
export type RepositoryView = z.infer<typeof RepositoryView>;

const FILES_NAMED = 3;

export function nameFiles(files: string[], count: number = FILES_NAMED): string {
  const more = files.length - count;
  return files.slice(0, count).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

export function describeConflict({ other, files, isMerging }: TabConflict): string {
  if (isMerging) return `Merging ${other}: ${files.length} ${files.length === 1 ? 'file' : 'files'} unresolved`;
  return `Would conflict with ${other} in ${nameFiles(files)}`;
}
