import { z } from 'zod';
import { Folder, Id } from './ids';
import { quoteWord } from './quote';

/** One session of a workspace file, ready to start. */
export const PlannedSession = z.object({
  /** Tells it from the others from one reading of the file to the next. */
  key: z.string(),
  title: z.string().optional(),
  agent: z.string(),
  args: z.array(z.string()),
  /** A line for the user's shell, which then takes the place of `args`. */
  line: z.string().optional(),
  dir: Folder,
  env: z.record(z.string(), z.string()),
  focus: z.boolean(),
});
export type PlannedSession = z.infer<typeof PlannedSession>;

/** A workspace file with its local one laid over it. */
export const Plan = z.object({
  root: Folder,
  files: z.array(z.string()),
  before: z.string().optional(),
  /** Lines for the user's shell, run in each task's worktree. */
  worktree: z.object({ setup: z.string().optional(), teardown: z.string().optional() }).optional(),
  /** A line for the user's shell. It has a consent of its own, and is no part of the plan's digest. */
  check: z.string().optional(),
  /** For `before`, `worktree` and `check`. The sessions' own already include it. */
  env: z.record(z.string(), z.string()),
  sessions: z.array(PlannedSession),
});
export type Plan = z.infer<typeof Plan>;

/** A plan that waits for the user's word. `digest` names exactly what they are shown. */
export const Consent = z.object({ plan: Plan, digest: z.string(), hasChanged: z.boolean() });
export type Consent = z.infer<typeof Consent>;

export const Started = z.object({ started: z.array(Id), running: z.array(Id) });
export type Started = z.infer<typeof Started>;

/** `unopened` names the entries that the file goes on listing, though they have no tab. */
export const SavedWorkspace = z.object({ path: z.string(), unopened: z.array(z.string()) });
export type SavedWorkspace = z.infer<typeof SavedWorkspace>;

export const Conversion = z.object({
  source: z.string(),
  files: z.array(z.object({ path: z.string(), text: z.string() })),
  /** What has no place in a Recto workspace. */
  dropped: z.array(z.object({ file: z.string(), line: z.int(), key: z.string() })),
});
export type Conversion = z.infer<typeof Conversion>;

/** What the window has to say about a workspace's files. */
export const WorkspaceOffer = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('start'), count: z.int() }),
  z.object({ kind: z.literal('import'), source: z.string() }),
  z.object({ kind: z.literal('gone') }),
  z.object({ kind: z.literal('problem'), text: z.string() }),
]);
export type WorkspaceOffer = z.infer<typeof WorkspaceOffer>;

export const Worktree = z.object({
  dir: Folder,
  branch: z.string().optional(),
  /** What removing it would put at risk. */
  risks: z.object({
    uncommitted: z.array(z.string()),
    ignored: z.array(z.string()),
    unmerged: z.int(),
    /** The submodules with commits that no remote has. */
    submodules: z.array(z.string()).optional(),
  }),
  /** The worktree's branch goes with it, because Recto made that and all its work is on another. */
  dropsBranch: z.boolean().optional(),
  /** Its base has all its work, though `unmerged` may count commits that were squashed or rebased. */
  isLanded: z.boolean().optional(),
  /** The task's set-up has not succeeded, so its agent has not started. */
  isWaiting: z.boolean().optional(),
  /** The command that runs before it is removed. */
  teardown: z.string().optional(),
  /** That command has run already, for a removal that then stopped. */
  isTornDown: z.boolean().optional(),
});
export type Worktree = z.infer<typeof Worktree>;

export function describeCommand({ agent, args, line }: PlannedSession): string {
  return line ?? [...(agent === 'command' ? [] : [agent]), ...args].map(quoteWord).join(' ');
}
