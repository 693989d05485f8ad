// The server takes a second answer to a question as silently as the first. The rollout tells which of them counted.
import { setTimeout as delay } from 'node:timers/promises';
import { z } from 'zod';
import { parseJson } from '../../system/files/files';
import type { RolloutSummary } from './rollout-summary';

const RESULT = { looks: 40, everyMs: 50 };

const Output = z.object({ answers: z.record(z.string(), z.object({ answers: z.array(z.string()) })) });

/** True only if the rollout shows that the call's result lacks one of the answers that were `sent`. */
export async function wasOverruled(summary: RolloutSummary, callId: string, sent: string[]): Promise<boolean> {
  for (let look = 0; look < RESULT.looks && summary.answered?.call_id !== callId; look++) await delay(RESULT.everyMs);
  const output = summary.answered?.call_id === callId && parseJson(summary.answered.output, Output);
  if (!output) return false;
  const heard = Object.values(output.answers).flatMap(({ answers }) => answers);
  return !sent.every((text) => heard.some((each) => each.endsWith(text)));
}
