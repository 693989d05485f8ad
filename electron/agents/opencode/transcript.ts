import { setImmediate } from 'node:timers/promises';
import type { Entry } from '@shared/history';
import { cleanTitle } from '@shared/titles';
import { sumTokens, type Tokens, totalOf } from '@shared/usage';
import { z } from 'zod';
import { parseLine } from '../../system/files/lines';
import type { Passage, Source, TimeSpan } from '../history-store';
import { newPassage, PASSAGE_BYTES } from '../history-store';
import { Count, lenient } from '../reported-values';
import { effectsOf } from '../tool-effects';
import { describeArguments } from '../tool-text';

const Counts = z.object({
  total: lenient(z.number()),
  input: Count,
  output: Count,
  reasoning: Count,
  cache: lenient(z.object({ read: Count, write: Count })),
});

/** Before 1.3.16 `output` included the reasoning, with most providers. `total` tells, where there is one. */
function tokensOf({ total, input, output, reasoning, cache }: z.infer<typeof Counts>, mayInclude = false): Tokens {
  const tokens = {
    inputTokens: input,
    outputTokens: output,
    cacheReadTokens: cache?.read ?? 0,
    cacheWriteTokens: cache?.write ?? 0,
  };
  const isIncluded = output >= reasoning && (total === undefined ? mayInclude : total === totalOf(tokens));
  return isIncluded ? tokens : { ...tokens, outputTokens: output + reasoning };
}

export const OpencodeTokens = Counts.transform((counts) => tokensOf(counts));

const StoredMessage = z.object({
  role: z.string(),
  time: z.object({ created: z.number(), completed: lenient(z.number()) }),
  modelID: lenient(z.string()),
  providerID: lenient(z.string()),
  tokens: lenient(Counts),
  cost: lenient(z.number()),
  error: lenient(z.object({ name: z.string(), data: lenient(z.object({ message: z.string() })) })),
});

export const Part = z.object({
  type: z.string(),
  text: lenient(z.string()),
  synthetic: lenient(z.boolean()),
  tokens: lenient(Counts),
  filename: lenient(z.string()),
  tool: lenient(z.string()),
  time: lenient(z.object({ start: z.number() })),
  state: lenient(
    z.object({
      status: z.string(),
      input: z.unknown().optional(),
      output: lenient(z.string()),
      error: lenient(z.string()),
      metadata: lenient(z.object({ exit: lenient(z.int()) })),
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
    exitCode: state?.metadata?.exit,
    ...effectsOf(part.tool, state?.input),
  };
}

function readMessage({ info, parts }: RawMessage, into: Passage, problems: Set<string>, isEarly = false): void {
  const message = StoredMessage.safeParse(parseLine(info)).data;
  if (!message) return void problems.add('A damaged message is left out.');
  const { role, time, modelID: model, providerID = '', cost, error } = message;
  const steps: z.infer<typeof Counts>[] = [];
  for (const text of parts) {
    const part = Part.safeParse(parseLine(text)).data;
    const entry = part && entryOfPart(part, role, time.created);
    if (part?.type === 'step-finish' && part.tokens) steps.push(part.tokens);
    if (entry) into.entries.push(entry);
    else if (!part) problems.add('A damaged part of a message is left out.');
    else if (!BOOKKEEPING.test(part.type))
      problems.add(`Parts of an unknown kind are left out: ${cleanTitle(part.type)}.`);
  }
  if (error)
    into.entries.push({ kind: 'note', at: time.completed ?? time.created, text: error.data?.message ?? error.name });
  // Early versions put all of a turn's steps in one message, and left on it only the last step's tokens.
  const counted = steps.length > 1 || !message.tokens ? steps : [message.tokens];
  const tokens = sumTokens(counted.map((counts) => tokensOf(counts, isEarly && !providerID.startsWith('google'))));
  if (model && totalOf(tokens) > 0) {
    // A fork gives its copies new ids, but keeps their times. A cost of 0 means that no price is configured.
    const key = [
      time.created,
      time.completed,
      model,
      tokens.inputTokens,
      tokens.cacheReadTokens,
      counted[0]?.output,
    ].join(' ');
    into.usage.push({ key, at: time.created, model, ...tokens, costUsd: cost || undefined });
  }
}

/** A session's messages in order: all of them, or those with these ids. */
type Messages = (ids?: string[]) => Iterable<RawMessage>;

/** OpenCode calls a session by the time of its start until a model has titled it, which may never happen. */
export function titleOf(stored: string | null | undefined, messages: Messages): string | undefined {
  if (stored && !/^(New|Child) session - \d{4}-/.test(stored)) return stored;
  for (const message of messages()) {
    const passage = newPassage();
    readMessage(message, passage, new Set());
    const prompt = passage.entries.find(({ kind }) => kind === 'user');
    if (prompt) return prompt.text;
  }
  return stored ?? undefined;
}

/** `version` is that of the OpenCode that began the session. An undone message stays until the next prompt, as do all after it. */
export function messageTranscript(messages: Messages, version = '', undoneId?: string): Omit<Source, 'stamp'> {
  const isEarly = /^(0\.(?!0\.0-)|1\.[0-2]\.|1\.3\.(\d|1[0-5])$)/.test(version);
  return {
    reread(locator) {
      const passage = newPassage();
      for (const message of messages(JSON.parse(locator))) readMessage(message, passage, new Set());
      return passage.entries;
    },

    async *read() {
      const problems = new Set<string>();
      let [passage, ids, bytes] = [newPassage(), [] as string[], 0];
      const rewound: TimeSpan[] = [];
      for (const message of messages()) {
        const undone = message.id === undoneId && StoredMessage.safeParse(parseLine(message.info)).data;
        if (undone) rewound.push({ from: undone.time.created });
        readMessage(message, passage, problems, isEarly);
        ids.push(message.id);
        bytes += message.parts.reduce((sum, part) => sum + part.length, message.info.length);
        if (bytes < PASSAGE_BYTES) continue;
        yield { ...passage, locator: JSON.stringify(ids) };
        [passage, ids, bytes] = [newPassage(), [], 0];
        await setImmediate();
      }
      yield { ...passage, locator: JSON.stringify(ids), ending: { problems: [...problems], rewound } };
    },
  };
}

const WithModel = z.object({
  modelID: z.string().optional(),
  model: lenient(z.object({ modelID: z.string().optional(), id: z.string().optional() })),
});

export function modelOfMessage(info: string): string | undefined {
  const message = WithModel.safeParse(parseLine(info)).data;
  return message?.modelID ?? message?.model?.modelID ?? message?.model?.id;
}
