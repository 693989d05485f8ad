import { z } from 'zod';
import { Id } from './ids';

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

/** One row of `recto ls --json`. */
export const SessionSummary = z.object({
  id: Id,
  agent: Id,
  dir: z.string(),
  title: z.string(),
  pid: z.number().nullable(),
  state: SessionState,
  /** False while the PTY host does not answer. `state` is then the last one known. Recto 0.1.0 did not say. */
  reachable: z.boolean().default(true),
  conversationId: Id.nullable(),
  status: Status,
  ports: z.array(z.number()),
  exit: Exit.optional(),
});
export type SessionSummary = z.infer<typeof SessionSummary>;

export const SessionView = SessionSummary.extend({
  agentName: z.string(),
  workspace: z.string(),
  /** For a tab that runs a command of the user's, and no agent. */
  commandLine: z.string().optional(),
  /** Changes whenever the tab gets a new terminal; absent while it has none. */
  terminalId: z.string().optional(),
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
