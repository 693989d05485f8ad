// Recto sees a turn by the agent's state, and the transcript has it by its prompt. Only their times join the two.
import { z } from 'zod';
import type { SpokenTurn } from './turn-splitter';

/** How far apart an agent's record of a prompt and its report that it is working may be. */
const SKEW_MS = 20_000;

/** A turn as Recto saw it. With a `promptAt` it has been matched before. */
export const SeenTurn = z.object({
  startedAt: z.number(),
  endedAt: z.number().optional(),
  promptAt: z.number().optional(),
  /** Recto was not running, so it may have been long before these times. */
  isLate: z.boolean().optional(),
});
export type SeenTurn = z.infer<typeof SeenTurn>;

export const MatchedTurn = z.object({ promptAt: z.number(), prompt: z.string(), reply: z.string() });
export type MatchedTurn = z.infer<typeof MatchedTurn>;

type Timed = Pick<SpokenTurn, 'at' | 'lastAt'>;

/** An agent may say that it is working before it writes the prompt down. So between two turns, the nearer one counts. */
export function spokenAt<Turn extends Timed>(turns: Turn[], at: number): Turn | undefined {
  const index = turns.findLastIndex((turn) => turn.at <= at);
  const [last, next] = [turns[index], turns[index + 1]];
  return next && next.at - at < Math.min(SKEW_MS, at - (last?.lastAt ?? -Infinity)) ? next : last;
}

/** Of the turns that the one before has not taken, the one whose prompt is nearest to its start. */
function firstOf<Turn extends Timed>(left: Turn[], seen: SeenTurn, before: SeenTurn | undefined): Turn | undefined {
  const { startedAt, endedAt = Infinity, promptAt, isLate } = seen;
  if (promptAt !== undefined) return left.find(({ at }) => at === promptAt);
  const from = Math.max(before?.endedAt ?? -Infinity, isLate ? -Infinity : startedAt - SKEW_MS);
  const until = Math.min(endedAt, startedAt + SKEW_MS);
  const distanceOf = ({ at }: Timed): number => Math.abs(at - startedAt);
  return left
    .filter(({ at, lastAt }) => lastAt >= from && at <= until)
    .sort((a, b) => distanceOf(a) - distanceOf(b))[0];
}

/**
 * The transcript's turns in each that Recto saw; both lists are in order. There are none for a compaction, and several
 * where the agent went on to a queued message with no rest.
 */
export function matchTurns<Turn extends Timed>(turns: Turn[], seen: SeenTurn[]): Turn[][] {
  let left = turns;
  const firsts = seen.map((each, index) => {
    const first = firstOf(left, each, seen[index - 1]);
    if (first) left = left.slice(left.indexOf(first) + 1);
    return first;
  });
  return firsts.map((first, index) => {
    if (!first) return [];
    const nextAt = firsts.slice(index + 1).find(Boolean)?.at ?? Infinity;
    const endedAt = seen[index]?.endedAt ?? first.at;
    return [first, ...turns.filter(({ at }) => at > first.at && at <= endedAt && at < nextAt)];
  });
}
