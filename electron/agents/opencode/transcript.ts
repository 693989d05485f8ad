import { setImmediate } from 'node:timers/promises';
import type { Entry } from '@shared/history';
import { type Tokens, totalOf } from '@shared/usage';
import { z } from 'zod';
import { cleanTitle } from '../../pages/page-names';
import { parseLine } from '../../system/lines';
import type { Passage } from '../history-store';
import { newPassage } from '../history-store';
import { lenient } from '../reported-values';
import { describeArguments } from '../tool-text';

const count = z.number().catch(0);
export const OpencodeTokens = z
  .object({ input: count, output: count, reasoning: count, cache: lenient(z.object({ read: count, write: count })) })
  .transform(
    ({ input, output, reasoning, cache }): Tokens => ({
      inputTokens: input,
      outputTokens: output + reasoning,
      cacheReadTokens: cache?.read ?? 0,
      cacheWriteTokens: cache?.write ?? 0,
    }),
  );

export const StoredMessage = z.object({
  role: z.string(),
  time: z.object({ created: z.number(), completed: lenient(z.number()) }),
  modelID: lenient(z.string()),
  tokens: lenient(OpencodeTokens),
  cost: lenient(z.number()),
  error: lenient(z.object({ name: z.string(), data: lenient(z.object({ message: z.string() })) })),
});

export const Part = z.object({
  type: z.string(),
  text: lenient(z.string()),
  synthetic: lenient(z.boolean()),
  filename: lenient(z.string()),
  tool: lenient(z.string()),
  time: lenient(z.object({ start: z.number() })),
  state: lenient(
    z.object({
      status: z.string(),
      input: z.unknown().optional(),
      output: lenient(z.string()),
      error: lenient(z.string()),
      time: lenient(z.object({ start: z.number() })),
    }),
  ),
});
export type Part = z.infer<typeof Part>;

const BOOKKEEPING = /^(text|step-start|step-finish|reasoning|snapshot|patch|retry|agent|subtask)$/;
const MESSAGES_A_PASSAGE = 200;

/** A message and its parts, each as the JSON that OpenCode stored. */
export interface RawMessage {
  info: string;
  parts: string[];
}

export function entryOfPart(part: Part, role: string, messageAt: number): Entry | undefined {
  const { type, text, state } = part;
  const at = part.time?.start ?? state?.time?.start ?? messageAt;
  if (type === 'text' && text?.trim() && !part.synthetic) return { kind: role === 'user' ? 'user' : 'agent', at, text };
  if (type === 'file') return { kind: 'note', at, text: `Attached ${part.filename ?? 'a file'}` };
  if (type === 'compaction') return { kind: 'note', at, text: 'Conversation compacted' };
  if (type !== 'tool') return undefined;
  const failed = state?.status === 'error' || undefined;
  return {
    kind: 'tool',
    at,
    title: part.tool,
    text: describeArguments(state?.input),
    output: state?.output ?? state?.error,
    failed,
  };
}

export async function* readMessages(messages: Iterable<RawMessage>): AsyncGenerator<Passage> {
  const problems = new Set<string>();
  let [passage, taken] = [newPassage(), 0];
  for (const { info, parts } of messages) {
    const message = StoredMessage.safeParse(parseLine(info)).data;
    if (!message) {
      problems.add('A damaged message is left out.');
      continue;
    }
    const { role, time, modelID: model, tokens, cost, error } = message;
    for (const text of parts) {
      const part = Part.safeParse(parseLine(text)).data;
      const entry = part && entryOfPart(part, role, time.created);
      if (entry) passage.entries.push(entry);
      else if (!part) problems.add('A damaged part of a message is left out.');
      else if (!BOOKKEEPING.test(part.type))
        problems.add(`Parts of an unknown kind are left out: ${cleanTitle(part.type)}.`);
    }
    if (error)
      passage.entries.push({
        kind: 'note',
        at: time.completed ?? time.created,
        text: error.data?.message ?? error.name,
      });
    if (model && tokens && totalOf(tokens) > 0) {
      // A fork gives its copies new ids, but keeps their times. A cost of 0 means that no price is configured.
      const key = [time.created, time.completed, model, totalOf(tokens)].join(' ');
      passage.usage.push({ key, at: time.created, model, ...tokens, costUsd: cost || undefined });
    }
    if (++taken % MESSAGES_A_PASSAGE) continue;
    yield passage;
    passage = newPassage();
    await setImmediate();
  }
  yield { ...passage, ending: { problems: [...problems] } };
}

const WithModel = z.object({ modelID: z.string().optional(), model: lenient(z.object({ modelID: z.string() })) });

export function modelOfMessage(info: string): string | undefined {
  const message = WithModel.safeParse(parseLine(info)).data;
  return message?.modelID ?? message?.model?.modelID;
}
