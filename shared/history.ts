import { z } from 'zod';
import { Folder, Id } from './ids';

/** One thing said or done in a conversation. */
export const Entry = z.object({
  /** A `result` is the output of the `tool` with the same `ref`, until the two are folded into one. */
  kind: z.enum(['user', 'agent', 'note', 'tool', 'result', 'page', 'answer', 'subagent']),
  /** Epoch milliseconds. */
  at: z.number(),
  text: z.string(),
  /** The name of the tool, the page or the subagent. */
  title: z.string().optional(),
  /** The tool call's id, the page's name or the subagent's id. */
  ref: z.string().optional(),
  revision: z.int().optional(),
  output: z.string().optional(),
  failed: z.boolean().optional(),
  /** The tool ran a shell command. */
  command: z.string().optional(),
  /** Only where the agent's record gives one. */
  exitCode: z.int().optional(),
  /** The files that the tool was to write, as the agent named them. */
  edits: z.array(z.string()).optional(),
  /** The user said this during a turn, which went on. */
  isMidTurn: z.boolean().optional(),
  /** This note began a turn, though the user had typed nothing: a background job had ended, or a notice had come. */
  isWakeUp: z.boolean().optional(),
  /** The paths of an answer's images. */
  images: z.array(z.string()).optional(),
  /** The user has since gone back to before it, so the agent no longer knows of it. */
  isRewound: z.boolean().optional(),
});
export type Entry = z.infer<typeof Entry>;

/** One row of `recto history list --json`. */
export const ConversationSummary = z.object({
  agent: Id,
  id: Id,
  title: z.string(),
  /** The agent's own title, where `title` is the name that the user gave its tab. */
  agentTitle: z.string().optional(),
  host: z.string().optional(),
  /** The account whose store has it. Absent for the usual one. */
  account: z.string().optional(),
  dir: Folder,
  dirExists: z.boolean(),
  model: z.string().optional(),
  startedAt: z.string(),
  updatedAt: z.string(),
  pages: z.int(),
  archived: z.boolean(),
  /** What could not be read of it. */
  problems: z.array(z.string()),
});
export type ConversationSummary = z.infer<typeof ConversationSummary>;

export const SearchHit = ConversationSummary.extend({
  snippet: z.string(),
  match: z.object({
    in: z.enum([...Entry.shape.kind.options, 'title']),
    /** The conversation itself, or one of its subagents. */
    conversationId: Id,
    at: z.number(),
    /** Where the match is in `snippet`. */
    start: z.int(),
    end: z.int(),
  }),
});
export type SearchHit = z.infer<typeof SearchHit>;

export const HistoryFilter = z.object({
  agent: z.string().optional(),
  /** This folder and those inside it, in any worktree of its repository. */
  dir: Folder.optional(),
  /** Absent for both. */
  archived: z.boolean().optional(),
});
export type HistoryFilter = z.infer<typeof HistoryFilter>;

/** A stretch of a conversation. `earlier` and `later` are the places of its neighbours. */
export const Transcript = z.object({
  entries: z.array(Entry.extend({ html: z.string().optional() })),
  earlier: z.object({ endChunk: z.int() }).optional(),
  later: z.object({ startChunk: z.int() }).optional(),
  problems: z.array(z.string()),
});
export type Transcript = z.infer<typeof Transcript>;

/** Which stretch to give: around a time, up to a chunk or from one. With none, the end. */
export const TranscriptPosition = z.object({ at: z.number(), endChunk: z.int(), startChunk: z.int() }).partial();
export type TranscriptPosition = z.infer<typeof TranscriptPosition>;

export const ExportFormat = z.enum(['markdown', 'html', 'archive']);
export type ExportFormat = z.infer<typeof ExportFormat>;

export const Deletion = z.object({ archive: z.string(), keptElsewhere: z.string() });
export type Deletion = z.infer<typeof Deletion>;

export const DeletedConversation = ConversationSummary.pick({ agent: true, id: true, title: true }).extend({
  dir: z.string(),
  deletedAt: z.string(),
});
export type DeletedConversation = z.infer<typeof DeletedConversation>;

export const IndexProgress = z.object({ done: z.int(), total: z.int() });
export type IndexProgress = z.infer<typeof IndexProgress>;

/** What the history process is busy with. */
export const HistoryActivity = z.object({
  indexing: IndexProgress.optional(),
  /** When the index last took in something new. */
  indexedAt: z.number().optional(),
  /** How much the export or deletion under way has written. */
  writtenBytes: z.number().optional(),
  failure: z.string().optional(),
  /** When a host last came or went, or gave an answer that was too late to be shown. */
  hostsAt: z.number().optional(),
});
export type HistoryActivity = z.infer<typeof HistoryActivity>;
