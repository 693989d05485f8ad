import { join } from 'node:path';
import { Id } from '@shared/ids';
import { Activity, Status } from '@shared/session';
import { z } from 'zod';
import type { Exchange } from '../../exchange/exchange';

/** What our plugin or extension, inside an agent, writes whenever any of it changes. */
export const Report = z.object({
  pid: z.int(),
  /** The root of the session on screen; absent on the home screen. */
  sessionId: Id.optional(),
  /** The root of the session that is running a tool, which need not be the one on screen. */
  actingId: Id.optional(),
  /** Without it, a session has messages from the moment that it is named. */
  hasMessages: z.boolean().optional(),
  /** While a subagent is at work: the running tool calls that may reach Recto, the likeliest last. */
  calls: z.array(z.object({ isMcp: z.boolean(), subagentId: Id.optional() })).optional(),
  forkedFrom: Id.optional(),
  title: z.string().optional(),
  dir: z.string().optional(),
  state: z.enum(['working', 'needs-you', 'idle', 'error']),
  detail: z.string().optional(),
  hasDialog: z.boolean(),
  waitsFor: z.enum(['question', 'permission']).optional(),
  turns: z.int(),
  wasInterrupted: z.boolean().optional(),
  status: Status,
  activity: Activity.optional().catch(undefined),
  /** `retriesAt` is there while the agent is waiting to try again by itself. */
  limit: z.object({ retriesAt: z.string().optional(), resetsAt: z.string().optional() }).optional(),
});
export type Report = z.infer<typeof Report>;

export function reportPath(exchange: Exchange): string {
  return join(exchange.agentFolder, 'report.json');
}
