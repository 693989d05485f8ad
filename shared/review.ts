import { z } from 'zod';
import { ChangesComment } from './answering';
import { ObjectId } from './ids';
import { Write } from './writes';

/** `bytes` is known for a file that is not shown as text. */
export const FileVersion = z.object({ id: ObjectId, mode: z.string(), bytes: z.number().optional() });
export type FileVersion = z.infer<typeof FileVersion>;

/** One row of `recto changes --json`. */
const FileSummary = z.object({
  path: z.string(),
  oldPath: z.string().optional(),
  status: z.enum(['added', 'modified', 'deleted', 'renamed']),
  added: z.int(),
  removed: z.int(),
  kind: z.enum(['text', 'image', 'binary', 'unread', 'repository']),
});

export const ChangedFile = FileSummary.extend({
  before: FileVersion.optional(),
  after: FileVersion.optional(),
  isGenerated: z.boolean().optional(),
  /** A partial clone has not downloaded one of its versions. */
  isUnfetched: z.boolean().optional(),
  /** Git's text, from the first "@@" on. Absent until it is asked for, in a very large change. */
  hunks: z.string().optional(),
});
export type ChangedFile = z.infer<typeof ChangedFile>;

export const ChangeList = z.object({
  base: z.string(),
  files: z.array(FileSummary.extend({ bytes: z.number().optional() })),
  notes: z.array(z.string()),
});
export type ChangeList = z.infer<typeof ChangeList>;

export const Since = z.enum(['base', 'turn', 'review']);

/** With no `turn`, the session's own last, or else the checkout's. With no `commit`, the latest. */
export const Scope = z.object({
  since: z.enum([...Since.options, 'commit']),
  turn: z.int().optional(),
  commit: ObjectId.optional(),
});
export type Scope = z.infer<typeof Scope>;

/** `at` is ISO 8601. */
export const BranchCommit = z.object({ id: ObjectId, subject: z.string(), at: z.string() });
export type BranchCommit = z.infer<typeof BranchCommit>;

/** What an agent says of the changes on show: its own summary, or else its last reply. */
const Summary = z.object({ agentName: z.string(), title: z.string().optional(), text: z.string(), at: z.string() });
export type Summary = z.infer<typeof Summary>;

/** Counted from 0, and up to but not including `end`. */
const Lines = z.object({ start: z.int().min(0), end: z.int().min(0) });
export const Hunk = z.object({ before: Lines, after: Lines });
export type Hunk = z.infer<typeof Hunk>;

/** All that has been sent about one place. With no `file` it is about the whole. */
export const Thread = z.object({
  id: z.string(),
  file: z.string().optional(),
  /** In `snapshot`. None of them is left there if the comment was on removed lines. */
  lines: Lines.optional(),
  snapshot: ObjectId,
  quote: z.string(),
  messages: z.array(
    z.object({
      text: z.string(),
      round: z.int(),
      /** Whose comment the user kept; or, with `isReply`, the agent that replied. */
      by: z.string().optional(),
      isReply: z.boolean().optional(),
      suggestion: z.string().optional(),
    }),
  ),
  isResolved: z.boolean(),
});
export type Thread = z.infer<typeof Thread>;

/** Where a comment stands in the changes on show. With no `line` it is at the top of its file. */
export const Position = z.object({
  file: z.string(),
  line: z.int().optional(),
  side: z.enum(['old', 'new']),
  /** The lines that end with `line`, for when no hunk shows them. */
  excerpt: z.array(z.string()),
});
export type Position = z.infer<typeof Position>;

export const Fate = z.enum(['unchanged', 'changed', 'gone', 'unknown']);
export type Fate = z.infer<typeof Fate>;

export const Diff = z.object({
  /** Differs whenever any of the rest does. */
  key: z.string(),
  from: ObjectId,
  to: ObjectId,
  /** What a revert needs to know of `from` besides its tree. */
  details: ObjectId.optional(),
  turn: z.int().optional(),
  /** Another session was in the checkout during this turn. */
  isShared: z.boolean().optional(),
  files: z.array(ChangedFile),
  /** In any scope, all the files that differ from the base, without their hunks. */
  againstBase: z.array(ChangedFile),
});
export type Diff = z.infer<typeof Diff>;

/** All that the Changes view shows, but for the draft. */
export const Changes = z.object({
  scope: Scope,
  root: z.string(),
  base: z.string(),
  /** The working tree now. */
  tree: ObjectId,
  /** Absent if the window has it already. */
  diff: Diff.optional(),
  /** Why this scope cannot be shown. */
  problem: z.string().optional(),
  /** The problem is that a partial clone has not downloaded enough. */
  needsFetch: z.boolean().optional(),
  notes: z.array(z.string()),
  turns: z.array(
    z.object({
      number: z.int(),
      agentName: z.string(),
      startedAt: z.string(),
      isUnderWay: z.boolean(),
      prompt: z.string().optional(),
    }),
  ),
  summary: Summary.optional(),
  /** This is from the last snapshot, and the working tree was not looked at. */
  isEarly: z.boolean().optional(),
  rounds: z.int(),
  /** Nothing has changed since the last round. */
  isReviewed: z.boolean(),
  viewed: z.array(z.string()),
  threads: z.array(Thread.extend({ fate: Fate })),
  /** Another agent's comments, which the user has yet to keep or drop. */
  findings: z.array(ChangesComment),
  /** By the id of a thread or comment. */
  positions: z.record(z.string(), Position),
  /** The ids of the sessions that are reviewing these changes now. */
  reviewers: z.array(z.string()),
  /** The last revert that is in force, and the one that was just undone, until they are dismissed. */
  reverted: Write.optional(),
  undone: Write.optional(),
});
export type Changes = z.infer<typeof Changes>;

export function describeUnfetched(files: ChangedFile[]): string | undefined {
  const count = files.filter(({ isUnfetched }) => isUnfetched).length;
  const which = count === 1 ? '1 file' : `${count} files`;
  return count > 0 ? `This is a partial clone, which has not fetched the earlier version of ${which}.` : undefined;
}

/** The most lines that a comment quotes. */
export const QUOTED_LINES = 60;
const QUOTED_CHARACTERS = 500;

/** What a comment quotes of its lines, which may have their line ends. */
export function quoteOf(lines: string[]): string {
  return lines.map((line) => line.slice(0, QUOTED_CHARACTERS).replace(/\r?\n$/, '')).join('\n');
}

/** Whether nothing was cut from the quote of this many lines. */
export function isWholeQuote(quote: string, count: number): boolean {
  const lines = quote.split('\n');
  return lines.length === count && lines.every(({ length }) => length < QUOTED_CHARACTERS);
}

/** A mark is on one version of a file, so it is gone when the file changes again. */
export function viewedKey({ path, after }: ChangedFile): string {
  return `${after?.id ?? ''} ${after?.mode ?? ''} ${path}`;
}
