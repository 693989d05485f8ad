// A hook is never told whether its decision counted: the terminal may have answered a moment before. The call's result in
// the transcript tells, and for a plan or question that comes at once.
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { parseJson } from '../../system/files/files';
import { lenient } from '../reported-values';
import { textOfBlocks } from '../tool-text';
import type { Decision, PermissionRequest } from './permission-request';

const RESULT = { looks: 40, everyMs: 50 };
const TAIL_BYTES = 1024 * 1024;

const Block = z.object({
  id: lenient(z.string()),
  name: lenient(z.string()),
  tool_use_id: lenient(z.string()),
  is_error: lenient(z.boolean()),
  content: z.unknown().optional(),
});
const Line = z.object({
  timestamp: z.string(),
  message: z.object({ id: lenient(z.string()), content: z.array(Block) }),
  toolUseResult: lenient(z.object({ answers: z.unknown().optional() })),
});
type Line = z.infer<typeof Line>;

async function lastLines(path: string): Promise<Line[]> {
  const start = Math.max(0, (await stat(path)).size - TAIL_BYTES);
  return (await text(createReadStream(path, { start }))).split('\n').flatMap((line) => parseJson(line, Line) ?? []);
}

/** The hook is not given its call's id. Undefined if the reply that asked had several calls of the tool. */
function callIdIn(lines: Line[], tool: string, askedAt: number): string | undefined {
  const calls = lines.filter(
    ({ timestamp, message }) => Date.parse(timestamp) <= askedAt && message.content[0]?.name === tool,
  );
  const [last, before] = [calls.at(-1)?.message, calls.at(-2)?.message];
  return last?.id === before?.id ? undefined : last?.content[0]?.id;
}

function follows(decision: Decision, { message, toolUseResult }: Line): boolean {
  const [result] = message.content;
  if (decision.behavior === 'deny') return textOfBlocks(result?.content).includes(decision.message.slice(0, 40).trim());
  const answers = decision.updatedInput?.answers;
  return (
    !result?.is_error && (!answers || !toolUseResult?.answers || isDeepStrictEqual(answers, toolUseResult.answers))
  );
}

/** True only if the transcript shows that the call ended otherwise. `askedAt` is a time at which its dialog was open. */
export async function wasOverruled(request: PermissionRequest, askedAt: number, decision: Decision): Promise<boolean> {
  for (let look = 0; look < RESULT.looks && request.transcript_path; look++) {
    await delay(RESULT.everyMs);
    const lines = await lastLines(request.transcript_path).catch(() => []);
    const id = callIdIn(lines, request.tool_name, askedAt);
    if (!id) return false;
    const result = lines.find(({ message }) => message.content[0]?.tool_use_id === id);
    if (result) return !follows(decision, result);
  }
  return false;
}
