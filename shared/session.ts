import { z } from 'zod';
import { Folder, Id } from './ids';
import { TabConflict } from './task';

export const SessionState = z.enum(['starting', 'working', 'needs-you', 'idle', 'error', 'exited', 'suspended']);
export type SessionState = z.infer<typeof SessionState>;

export const Quota = z.object({
  windowMinutes: z.number(),
  leftPercent: z.number(),
  /** ISO 8601. */
  resetsAt: z.string().optional(),
});
export type Quota = z.infer<typeof Quota>;

/** What an agent reports about itself. A part that it doesn't report is absent. */
export const Status = z.object({
  model: z.string().optional(),
  effort: z.string().optional(),
  context: z
    .object({ usedTokens: z.number(), windowTokens: z.number().optional(), usedPercent: z.number().optional() })
    .optional(),
  quotas: z.array(Quota).optional(),
  costUsd: z.number().optional(),
  /** When the agent reported this, ISO 8601. */
  updatedAt: z.string().optional(),
});
export type Status = z.infer<typeof Status>;

/** Leaves out quota windows that have reset since they were reported: their figure no longer holds. */
export function currentStatus(status: Status, now: number): Status {
  const quotas = status.quotas?.filter(({ resetsAt }) => !resetsAt || Date.parse(resetsAt) > now);
  return { ...status, quotas: quotas?.length ? quotas : undefined };
}

export const Exit = z.object({ code: z.number(), signal: z.string().optional() });
export type Exit = z.infer<typeof Exit>;

/** How far an agent is through its own to-do list. */
export const Todos = z.object({ done: z.int().min(0), total: z.int().min(1), current: z.string().optional() });
export type Todos = z.infer<typeof Todos>;

/** The tool call under way, the start of the last reply, and the to-do list. */
export const Activity = z.object({ doing: z.string(), said: z.string(), todos: Todos }).partial();
export type Activity = z.infer<typeof Activity>;

export const LineCounts = z.object({ added: z.int(), removed: z.int() });
export type LineCounts = z.infer<typeof LineCounts>;

/** How many files the last turn changed, and the first few. With `isShared`, another session may have changed them. */
export const TurnFiles = z.object({ count: z.int(), paths: z.array(z.string()), isShared: z.boolean().optional() });
export type TurnFiles = z.infer<typeof TurnFiles>;

/** The warning names the session's largest process. */
export const MemoryWarning = z.object({
  process: z.string(),
  pid: z.int(),
  processBytes: z.number(),
  limitBytes: z.number(),
});
export type MemoryWarning = z.infer<typeof MemoryWarning>;

/** With no `obstacle`, it goes when the turn ends. */
export const QueuedMessage = z.object({
  id: z.string(),
  opening: z.string(),
  isHandedOver: z.boolean(),
  obstacle: z.string().optional(),
});
export type QueuedMessage = z.infer<typeof QueuedMessage>;

/** What became of a message to one of several sessions. One that was `refused` is in no queue. */
export const Sending = z.object({
  id: Id,
  outcome: z.enum(['sent', 'queued', 'kept', 'refused']),
  obstacle: z.string().optional(),
});
export type Sending = z.infer<typeof Sending>;

/** One row of `recto ls --json`. */
export const SessionSummary = z.object({
  id: Id,
  agent: Id,
  /** Null for the usual one. */
  account: z.string().nullable().default(null),
  dir: Folder,
  title: z.string(),
  pid: z.number().nullable(),
  state: SessionState,
  /** False while the PTY host, or its host, does not answer. `state` is then the last one known. */
  reachable: z.boolean(),
  conversationId: Id.nullable(),
  status: Status,
  ports: z.array(z.number()),
  exit: Exit.optional(),
  workspace: Folder,
  /** Null for this machine. */
  host: z.string().nullable(),
  /** When its state began, ISO 8601. */
  since: z.string().nullable(),
  activity: z.string().nullable(),
  todos: Todos.optional(),
  branch: z.string().nullable(),
  /** Against its base. */
  changes: LineCounts.optional(),
  conflicts: z.array(TabConflict),
  memoryBytes: z.number().nullable(),
  paused: z.boolean(),
});
export type SessionSummary = z.infer<typeof SessionSummary>;

export const SessionView = SessionSummary.extend({
  agentName: z.string(),
  /** The session is an agent that reports its turns and conversations. */
  hasTurns: z.boolean(),
  /** The start of its last reply. */
  said: z.string().optional(),
  /** For a tab that runs a command of the user's, and no agent. */
  commandLine: z.string().optional(),
  /** Changes whenever the tab gets a new terminal; absent while it has none. */
  terminalId: z.string().optional(),
  /** It would take the usual Shift+Enter for Enter. */
  needsKittyNewLine: z.boolean().optional(),
  /** Its conversation was moved to this account, and has failed there. */
  wasRefused: z.boolean().optional(),
  /** Why it is in this state: the pending question, the error. */
  detail: z.string().optional(),
  /** Why it could not be started or resumed. */
  problem: z.string().optional(),
  /** Why the program, which may well be running, cannot be reached now. */
  unreachable: z.string().optional(),
  /** Whether starting it again continues a conversation. */
  resumable: z.boolean(),
  /** What Recto cannot do for this session, and why. */
  unavailable: z.string().optional(),
  limit: z
    .object({ resetsAt: z.string().optional(), continuation: z.enum(['by-itself', 'offered', 'scheduled']) })
    .optional(),
});
export type SessionView = z.infer<typeof SessionView>;

export const AgentChoice = z.object({
  id: Id,
  name: z.string(),
  installed: z.boolean(),
  hasHistory: z.boolean(),
  canRun: z.boolean(),
  takesPrompt: z.boolean(),
  hasAccounts: z.boolean().default(false),
  /** Its flags come from its documentation, and no test runs it. */
  isUntested: z.boolean().optional(),
  version: z.string().optional(),
  installHint: z.string().optional(),
});
export type AgentChoice = z.infer<typeof AgentChoice>;

export function isLive(state: SessionState): boolean {
  return state !== 'exited' && state !== 'suspended';
}

export function isBusy(state: SessionState): boolean {
  return state === 'working' || state === 'needs-you';
}

/** Neither a shell nor a command of the user's. */
export function isAgentTab({ agent, commandLine }: Pick<SessionView, 'agent' | 'commandLine'>): boolean {
  return agent !== 'shell' && agent !== 'command' && !commandLine;
}
