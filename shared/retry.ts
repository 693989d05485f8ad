// Trying a turn again, in a new task.
import { z } from 'zod';
import { AS_LONG_AS_IT_TAKES, ownedBy, request } from './calls';
import { Folder, Id } from './ids';
import { TaskStart } from './new-task';
import { ConversationRef } from './page';
import { shownTo } from './request-parts';

export const RetryOffer = z.object({
  /** The turn's number in its conversation. */
  turn: z.int(),
  prompt: z.string(),
  /** A free name for the new task's branch. */
  branch: z.string(),
  agentName: z.string(),
  /** The folder that the new task is started from. */
  origin: Folder,
  remarks: z.array(z.string()),
});
export type RetryOffer = z.infer<typeof RetryOffer>;

/** `at` is when the turn's prompt was sent. */
const turn = z.object({ id: Id, conversation: ConversationRef, at: z.number() });

export const retryRequests = ownedBy(({ id }: { id: string }) => ({ session: id }), {
  /** `branchPrefix` is the window's setting, since a host has settings of its own. */
  'retries.offer': request(turn.extend({ branchPrefix: z.string().optional() }), RetryOffer, { lane: 'bulk' }),
  'retries.start': request(turn.extend({ prompt: z.string(), branch: z.string(), ...shownTo }), TaskStart, {
    seconds: AS_LONG_AS_IT_TAKES,
  }),
});
