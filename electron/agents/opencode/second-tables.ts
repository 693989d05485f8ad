// OpenCode 2 keeps a message and its parts in one row of `session_message`. This gives them the shape of the first tables.

import { z } from 'zod';
import { parseLine } from '../../system/files/lines';
import { lenient } from '../reported-values';
import { textOfBlocks } from '../tool-text';
import type { RawMessage } from './transcript';

const Failure = lenient(z.object({ message: z.string() }));
const Content = z.looseObject({
  name: lenient(z.string()),
  state: lenient(z.looseObject({ content: z.unknown().optional(), error: Failure })),
});
const Message = z.looseObject({
  model: lenient(z.object({ id: z.string() })),
  error: Failure,
  content: lenient(z.array(Content)),
  output: lenient(z.union([z.string(), z.object({ output: z.string() }).transform(({ output }) => output)])),
});

const BOOKKEEPING = /^(system|synthetic|skill|idle|.*-switched)$/;

function partsOf(type: string, { text, content = [], command, output }: z.infer<typeof Message>): object[] {
  if (type === 'user') return [{ type: 'text', text }];
  if (type === 'shell')
    return [{ type: 'tool', tool: 'Shell', state: { status: 'completed', input: { command }, output } }];
  if (type !== 'assistant') return BOOKKEEPING.test(type) ? [] : [{ type }];
  return content.map(({ name, state, ...part }) => ({
    ...part,
    tool: name,
    state: state && { ...state, output: textOfBlocks(state.content) || undefined, error: state.error?.message },
  }));
}

export function messageOfSecondRow(id: string, type: string, data: string): RawMessage {
  const message = Message.safeParse(parseLine(data)).data;
  if (!message) return { id, info: '', parts: [] };
  const { time, tokens, cost, model, error } = message;
  const info = { role: type, time, tokens, cost, modelID: model?.id, error: error && { name: error.message } };
  return { id, info: JSON.stringify(info), parts: partsOf(type, message).map((part) => JSON.stringify(part)) };
}
