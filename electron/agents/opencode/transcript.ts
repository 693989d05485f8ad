import { setImmediate } from 'node:timers/promises';
import type { Entry } from '@shared/history';
import { cleanTitle } from '@shared/titles';
import { type Tokens, totalOf } from '@shared/usage';
import { z } from 'zod';
import { parseLine } from '../../system/files/lines';
import type { Passage, Source } from '../history-store';
import { newPassage, PASSAGE_BYTES } from '../history-store';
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

const StoredMessage = z.object({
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

/** A message and its parts, each as the JSON that OpenCode stored. */
export interface RawMessage {
  id: string;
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

function readMessage({ info, parts }: RawMessage, into: Passage, problems: Set<string>): void {
  const message = StoredMessage.safeParse(parseLine(info)).data;
  if (!message) return void problems.add('A damaged message is left out.');
  const { role, time, modelID: model, tokens, cost, error } = message;
  for (const text of parts) {
    const part = Part.safeParse(parseLine(text)).data;
    const entry = part && entryOfPart(part, role, time.created);
    if (entry) into.entries.push(entry);
    else if (!part) problems.add('A damaged part of a message is left out.');
    else if (!BOOKKEEPING.test(part.type))
      problems.add(`Parts of an unknown kind are left out: ${cleanTitle(part.type)}.`);
  }
  if (error)
    into.entries.push({ kind: 'note', at: time.completed ?? time.created, text: error.data?.message ?? error.name });
  if (model && tokens && totalOf(tokens) > 0) {
    // A fork gives its copies new ids, but keeps their times. A cost of 0 means that no price is configured.
    const key = [time.created, time.completed, model, totalOf(tokens)].join(' ');
    into.usage.push({ key, at: time.created, model, ...tokens, costUsd: cost || undefined });
  }
}

/** `messages` gives a session's messages in order: all of them, or those with these ids. */
export function messageTranscript(messages: (ids?: string[]) => Iterable<RawMessage>): Omit<Source, 'stamp'> {
  return {
    reread(place) {
      const passage = newPassage();
      for (const message of messages(JSON.parse(place))) readMessage(message, passage, new Set());
      return passage.entries;
    },

    async *read() {
      const problems = new Set<string>();
      let [passage, ids, bytes] = [newPassage(), [] as string[], 0];
      for (const message of messages()) {
        readMessage(message, passage, problems);
        ids.push(message.id);
        bytes += message.parts.reduce((sum, part) => sum + part.length, message.info.length);
        if (bytes < PASSAGE_BYTES) continue;
        yield { ...passage, place: JSON.stringify(ids) };
        [passage, ids, bytes] = [newPassage(), [], 0];
        await setImmediate();
      }
      yield { ...passage, place: JSON.stringify(ids), ending: { problems: [...problems] } };
    },
  };
}

const WithModel = z.object({ modelID: z.string().optional(), model: lenient(z.object({ modelID: z.string() })) });

export function modelOfMessage(info: string): string | undefined {
  const message = WithModel.safeParse(parseLine(info)).data;
  return message?.modelID ?? message?.model?.modelID;
}
