import { isAbsolute } from 'node:path';
import { Id } from '@shared/ids';
import { SessionState, Todos } from '@shared/session';
import { TERMINAL_LIMITS } from '@shared/terminal-limits';
import { z } from 'zod';
import type { Ask } from './ask';
import { lenient } from './reported-values';

const MAX_QUOTAS = 8;
const MAX_PATH_CHARACTERS = 4096;
const MAX_TIME_CHARACTERS = 40;
/** A line break or a tab may stay. An escape would act on any terminal that the text is printed in. */
const CONTROL_CHARACTERS = /[^\P{Cc}\n\t]/gu;

const Text = lenient(
  z
    .string()
    .transform((text) =>
      text.slice(0, TERMINAL_LIMITS.reportedCharacters).toWellFormed().replace(CONTROL_CHARACTERS, ' '),
    ),
);
const Time = lenient(
  z.string().refine((time) => time.length <= MAX_TIME_CHARACTERS && !Number.isNaN(Date.parse(time))),
);
/** zod's numbers are finite. JSON would store any other as null, and the record could not be read back. */
const Amount = z.number().min(0);

const Quotas = z.array(z.object({ windowMinutes: Amount, leftPercent: Amount, resetsAt: Time })).max(MAX_QUOTAS);

const Observation = z.object({
  /** Absent until the agent reports one. */
  state: lenient(SessionState.exclude(['exited', 'suspended'])),
  detail: Text,
  /** A dialog or picker has the keyboard. */
  hasDialog: lenient(z.boolean()),
  /** What the agent says that it is waiting for, where it may give no more. */
  waitsFor: lenient(z.enum(['question', 'permission'])),
  /** Asks are shown whole or not at all, so they are never cut here. */
  asks: z.custom<Ask[]>().optional(),
  /** How many turns have ended since launch. */
  turns: lenient(z.int().min(0)),
  /** The agent is idle because the user stopped its turn. */
  wasInterrupted: lenient(z.boolean()),
  /** Null when the agent is known to be in none, as on a home screen. */
  conversation: lenient(z.object({ id: Id, hasMessages: z.boolean(), forkedFrom: lenient(Id) }).nullable()),
  title: Text,
  /** The folder that it works in, which may be a worktree of its own making. */
  dir: lenient(z.string().max(MAX_PATH_CHARACTERS).refine(isAbsolute)),
  status: lenient(
    z.object({
      model: Text,
      effort: Text,
      context: lenient(z.object({ usedTokens: Amount, windowTokens: lenient(Amount), usedPercent: lenient(Amount) })),
      quotas: lenient(Quotas),
      costUsd: lenient(Amount),
      updatedAt: Time,
    }),
  ),
  activity: lenient(z.object({ doing: Text, said: Text, todos: lenient(Todos.extend({ current: Text })) })),
  limit: lenient(z.object({ resetsAt: Time, continuesByItself: z.boolean() })),
  /** What Recto cannot do for this session, and why. */
  unavailable: Text,
  /** Why a queued notice is not reaching the agent. */
  noticeHeld: Text,
});
export type Observation = z.infer<typeof Observation>;

/**
 * Every watcher's `observe` ends with this, because what it gives is shown and stored, and came from a program.
 * Long text is cut, and a part that makes no sense is left out.
 */
export function bounded(observation: Observation): Observation {
  return Observation.parse(observation);
}
