import { z } from 'zod';
import { Folder, Id } from './ids';
import { ObjectId } from './review';

/** One row of `recto conflicts --json`. One session means against its base. */
export const Conflict = z.object({ sessions: z.array(Id).min(1).max(2), files: z.array(z.string()) });
export type Conflict = z.infer<typeof Conflict>;

/** `other` is a branch. */
export const TabConflict = z.object({ other: z.string(), files: z.array(z.string()) });
export type TabConflict = z.infer<typeof TabConflict>;

/** What can be done with a checkout's work. */
export const Landing = z.object({
  root: Folder,
  tree: ObjectId,
  branch: z.string().optional(),
  /** The branch that it would be merged into. */
  base: z.string().optional(),
  uncommitted: z.array(z.string()),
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
  /** Of git, the user's hooks and gh. */
  output: z.string(),
  /** A message with which the agent could be asked to clear the way. */
  request: z.string().optional(),
  url: z.string().optional(),
});
export type Landed = z.infer<typeof Landed>;

const FILES_NAMED = 3;

export function nameFiles(files: string[], count: number = FILES_NAMED): string {
  const more = files.length - count;
  return files.slice(0, count).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

export function describeConflict({ other, files }: TabConflict): string {
  return `Would conflict with ${other} in ${nameFiles(files)}`;
}
