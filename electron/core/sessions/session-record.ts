import { ComposerDraft } from '@shared/contract';
import { Id } from '@shared/ids';
import { Exit, Status } from '@shared/session';
import { TerminalSize } from '@shared/terminal-stream';
import { z } from 'zod';
import type { StoredFormat } from '../../system/files/stored-file';
import type { ProcessTree } from '../../system/processes/process-tree';

/** All that is needed to bring a tab back. */
export const SessionRecord = z.looseObject({
  id: Id,
  agent: Id,
  workspace: z.string(),
  dir: z.string(),
  args: z.array(z.string()).default([]),
  /** The user's name for the tab. */
  title: z.string().optional(),
  agentTitle: z.string().optional(),
  /** The agent's home variables at the first launch; null for one that was unset. */
  homeVariables: z.record(z.string(), z.string().nullable()).default({}),
  /** From the workspace file, as is `planKey`, which names the entry there that this tab stands for. */
  env: z.record(z.string(), z.string()).optional(),
  planKey: z.string().optional(),
  dropFolder: z.string(),
  launches: z.int().default(0),
  /** The host's terminal for the latest launch. Absent once we have stopped it. */
  terminalId: Id.optional(),
  exit: Exit.optional(),
  /** What the user detached on purpose outlives this tab. */
  sparesDetached: z.boolean().optional(),
  conversationId: Id.optional(),
  /** The conversation has messages, so it can be resumed. */
  hasMessages: z.boolean().default(false),
  forkedFrom: Id.optional(),
  /** The conversations that this tab was in before, the latest first. */
  earlierConversations: z.array(Id).default([]),
  /** Counts launches and changes of conversation: each empties the agent's queue of notices. */
  visits: z.int().default(0),
  status: Status.default({}),
  /** The latest turn or exit that the user has seen, and the one whose error they dismissed. */
  seen: z.string().optional(),
  dismissed: z.string().optional(),
  /** When to continue after a usage limit. */
  continueAt: z.string().optional(),
  draft: ComposerDraft.default({ text: '', images: [] }),
  sentMessages: z.array(z.string()).default([]),
});
export type SessionRecord = z.infer<typeof SessionRecord>;

export const SessionsFile = z.looseObject({
  sessions: z.array(SessionRecord).default([]),
  /** Closed tabs that can be reopened, the latest last. */
  closed: z.array(SessionRecord).default([]),
  activeId: Id.optional(),
  workspaces: z.array(z.string()).default([]),
  activeWorkspace: z.string().optional(),
  /** So that a new terminal starts at the size that it will be shown at. */
  terminalSize: TerminalSize.default({ cols: 80, rows: 30 }),
});
export type SessionsFile = z.infer<typeof SessionsFile>;

export const SESSIONS_FORMAT: StoredFormat<SessionsFile> = { version: 1, schema: SessionsFile };

export function processTreeOf({ id, sparesDetached }: SessionRecord, pid?: number): ProcessTree {
  return { pid, marker: `RECTO_SESSION=${id}`, spareDetached: sparesDetached };
}

export type SessionDetails = Partial<Pick<SessionRecord, 'workspace' | 'title' | 'env' | 'planKey' | 'homeVariables'>>;
