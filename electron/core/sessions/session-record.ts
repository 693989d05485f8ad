import { ComposerDraft } from '@shared/composer';
import { Id } from '@shared/ids';
import { Exit, Status } from '@shared/session';
import type { Audience } from '@shared/viewers';
import { z } from 'zod';
import { gitRootOf, hasGitFile } from '../../git/git-folder';
import type { TerminalInfo } from '../../pty-host/protocol';
import { exists } from '../../system/files/files';
import type { ProcessTree } from '../../system/processes/process-tree';

/** Why each of our flags that a launch did not pass was left out. */
const LeftOut = z.record(z.string(), z.enum(['version', 'policy', 'wrapper']));
export type LeftOut = z.infer<typeof LeftOut>;

/** A message that waits for a turn's end. It is for that launch and that conversation, where it names them. */
const Queued = z.object({
  id: z.string(),
  text: z.string(),
  launch: z.int().optional(),
  conversationId: Id.optional(),
  /** How many turns had ended, if it was queued between turns. An interruption before then does not hold it back. */
  idleAfterTurn: z.int().optional(),
  /** Which of the agent's queues has it, and how many turns had ended by then. */
  handed: z.object({ queue: z.string(), turns: z.int() }).optional(),
  /** Why it will not go by itself. */
  problem: z.string().optional(),
});
export type Queued = z.infer<typeof Queued>;

/** All that is needed to bring a tab back. */
export const SessionRecord = z.looseObject({
  id: Id,
  agent: Id,
  workspace: z.string(),
  dir: z.string(),
  /** Where the agent says that it works, if that is not `dir`. */
  workingDir: z.string().optional(),
  args: z.array(z.string()).default([]),
  /** The user's name for the tab. */
  title: z.string().optional(),
  agentTitle: z.string().optional(),
  /** The agent's home variables at the first launch; null for one that was unset. */
  homeVariables: z.record(z.string(), z.string().nullable()).default({}),
  /** Its name in the settings. Absent for the usual one. */
  account: z.string().optional(),
  /** When its conversation was moved to that account, and whether a turn has ended well there since. */
  moved: z.object({ at: z.number(), isAccepted: z.boolean().optional() }).optional(),
  /** From the workspace file, as is `planKey`, which names the entry there that this tab stands for. */
  env: z.record(z.string(), z.string()).optional(),
  planKey: z.string().optional(),
  dropFolder: z.string(),
  launches: z.int().default(0),
  /** The host's terminal for the latest launch. Absent once we have stopped it. */
  terminalId: Id.optional(),
  exit: Exit.optional(),
  /** The version and `leftOut` describe the latest launch. */
  agentVersion: z.string().optional(),
  leftOut: LeftOut.optional().catch(undefined),
  /** What the user detached on purpose outlives this tab. */
  sparesDetached: z.boolean().optional(),
  conversationId: Id.optional(),
  /** The conversation has messages, so it can be resumed. */
  hasMessages: z.boolean().default(false),
  forkedFrom: Id.optional(),
  /** The conversations that this tab was in before, the latest first. */
  earlierConversations: z.array(Id).default([]),
  /** Counts launches and changes of conversation. Each empties the agent's queue, so a notice must be sent again. */
  visits: z.int().default(0),
  status: Status.default({}).catch({}),
  /** The latest turn or exit that the user has seen, and the one whose error they dismissed. */
  seen: z.string().optional(),
  dismissed: z.string().optional(),
  /** The end of a turn that is still in the inbox. Stored, since an agent that has been stopped no longer reports it. */
  news: z
    .object({ kind: z.enum(['finished', 'error']), text: z.string(), occasion: z.string(), since: z.string() })
    .optional()
    .catch(undefined),
  /** The session's last known state, and when that began. */
  since: z.object({ key: z.string(), at: z.string() }).optional().catch(undefined),
  /** The start of the conversation's last reply. */
  said: z.string().optional().catch(undefined),
  isPaused: z.boolean().optional(),
  /** The calls in it that are waiting for an answer. Stored, since they go on waiting while Recto restarts. */
  waits: z.array(Id).optional().catch(undefined),
  queued: z.array(Queued).default([]),
  /** When to continue after a usage limit. */
  continueAt: z.string().optional(),
  /** The name of the agent that its work was handed to, until it works again itself. */
  takenOverBy: z.string().optional(),
  /** When it was last given a message, and when the user chose it as its checkout's lead. */
  workedWithAt: z.number().optional(),
  pickedAt: z.number().optional(),
  /** The agent's session that started it, or whose work it reviews. */
  parentId: Id.optional(),
  /** The checkout that has its last turn. */
  turnRoot: z.string().optional(),
  /** The session gives a second opinion on its checkout's changes. `taken` is its last reply that was read. */
  opinion: z.object({ taken: z.string().optional() }).optional(),
  draft: ComposerDraft.default({ text: '', images: [] }),
  sentMessages: z.array(z.string()).default([]),
});
export type SessionRecord = Readonly<z.infer<typeof SessionRecord>>;

/** Where a session works. */
export interface Folders {
  working: string;
  /** The top of its checkout. Undefined outside a git repository. */
  root?: string;
  /** The checkout is a linked worktree or a submodule. */
  isLinked?: boolean;
  /** What owns its preview and has its lead: its checkout, or else its workspace. */
  checkout: string;
}

export async function findFolders({ dir, workingDir, workspace }: SessionRecord): Promise<Folders> {
  // An agent may have removed the worktree that it made.
  const working = workingDir && (await exists(workingDir)) ? workingDir : dir;
  const root = await gitRootOf(working);
  const checkout = root ?? (await gitRootOf(workspace)) ?? workspace;
  return { working, root, isLinked: root !== undefined && (await hasGitFile(root)), checkout };
}

export function processTreeOf({ id, sparesDetached }: SessionRecord, pid?: number): ProcessTree {
  return { pid, marker: `RECTO_SESSION=${id}`, spareDetached: sparesDetached };
}

export interface SessionDetails
  extends Partial<
    Pick<
      SessionRecord,
      'workspace' | 'title' | 'env' | 'planKey' | 'homeVariables' | 'account' | 'opinion' | 'parentId'
    >
  > {
  /** Who is to go to its tab. By default it opens behind. */
  shownTo?: Audience;
  /** The session's arguments start a turn. */
  hasPrompt?: boolean;
}

export function terminalIdOf(sessionId: string, launch: number): string {
  return `${sessionId}-${launch}`;
}

export function launchOf(terminalId: string): { sessionId: string; launch: number } {
  const cut = terminalId.lastIndexOf('-');
  return { sessionId: terminalId.slice(0, cut), launch: Number(terminalId.slice(cut + 1)) };
}

/** A record's terminal. One from a later launch than it knows of counts too: the record could not be saved in time. */
export function terminalFor(record: SessionRecord, terminals: Iterable<TerminalInfo>): TerminalInfo | undefined {
  return [...terminals].findLast(({ id }) => {
    const { sessionId, launch } = launchOf(id);
    return id === record.terminalId || (sessionId === record.id && launch > record.launches);
  });
}
