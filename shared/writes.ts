// What Recto has written in the user's checkouts, and is writing now.
import { z } from 'zod';
import { Folder, Id } from './ids';

/** `save` is of a workspace file. `teardown` is what that command has deleted or changed in a worktree. */
export const WriteKind = z.enum(['revert', 'save', 'commit', 'merge', 'update', 'removal', 'teardown']);
export type WriteKind = z.infer<typeof WriteKind>;

/** One write, as it stands after any undos and redos. */
export const Write = z.object({
  id: Id,
  kind: WriteKind,
  subject: z.string(),
  root: Folder,
  at: z.number(),
  /** `cut-short`: it failed, and something else had written to these files before it could be rolled back. */
  state: z.enum(['made', 'undone', 'cut-short']),
  /** How many files it changed, and the first of them. */
  fileCount: z.int(),
  paths: z.array(z.string()),
  /** The write keeps files as they were, which can be copied out even when it cannot be undone. */
  hasOldFiles: z.boolean(),
  keptBytes: z.number(),
  /** A removed worktree that was too large to keep. */
  isInTrash: z.boolean(),
});
export type Write = z.infer<typeof Write>;

/** An act that runs the user's hooks, and so may take any time. `doing` is as in "Committing". */
export const RunningWrite = z.object({ id: Id, root: Folder, doing: z.string(), output: z.string() });
export type RunningWrite = z.infer<typeof RunningWrite>;

/** How `doing` begins for a new task's fetch, and for its worktree. */
export const FETCHING_FROM = 'Fetching from';
export const MAKING_WORKTREE = 'Making the worktree';

export function describeWrite({ kind, subject }: Pick<Write, 'kind' | 'subject'>): string {
  return {
    revert: `Reverted ${subject}`,
    save: `Saved ${subject}`,
    commit: `Committed “${subject}”`,
    merge: `Merged ${subject}`,
    update: `Updated ${subject}`,
    removal: `Removed the worktree ${subject}`,
    teardown: `Tore down ${subject}`,
  }[kind];
}

export function describeBusy({ root, doing }: Pick<RunningWrite, 'root' | 'doing'>): string {
  return `Recto is busy in ${root} (${doing}). Wait for that to end, or stop it in "Undo history…".`;
}
