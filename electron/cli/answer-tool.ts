// The MCP tool get_answers: answers in replies that an agent takes whole, and a receipt once it has had them all.
import { randomBytes } from 'node:crypto';
import type { CallToolResult } from '@modelcontextprotocol/server';
import { messageOf } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import { z } from 'zod';
import { imageFormat } from '../formats/formats';
import { TaskQueue } from '../system/scheduling';
import { splitIntoParts } from './answer-parts';
import { withAdvice } from './reply-advice';
import type { Fetched, SessionClient } from './session-client';

export const AnswersInput = z.object({
  wait_seconds: z.number().min(0).optional().describe(`Wait this long for an answer, at most ${LIMITS.waitSeconds}`),
  all: z.boolean().optional().describe('Include answers that were fetched before'),
  cursor: z.string().optional().describe('From the previous result, to get the next part of a long one'),
});
type AnswersInput = z.infer<typeof AnswersInput>;

type Content = CallToolResult['content'];

export interface ToolCall {
  client: SessionClient;
  calls: AnswerCalls;
  /** Aborts when the agent cancels the call. */
  signal: AbortSignal;
  /** True once the reply has been written to the agent; false if it never will be. */
  isReplySent: Promise<boolean>;
}

/** Fetched answers as numbered pieces: the parts of their JSON list, then their images. */
interface Transfer {
  token: string;
  fetched: Fetched;
  parts: string[];
  images: string[];
  sentPieces: Set<number>;
}

/** What one agent's calls share. */
export class AnswerCalls {
  /** Transfers that the agent has not had whole, by the first half of their cursors. */
  readonly transfers = new Map<string, Transfer>();
  /** Each call waits for the receipt of the one before it, so that parallel calls do not both get an answer. */
  readonly queue = new TaskQueue();
}

function text(words: string): Content[number] {
  return { type: 'text', text: words };
}

async function imageContent({ readImage }: Fetched, path: string): Promise<Content> {
  try {
    const bytes = await readImage(path);
    const format = imageFormat(bytes);
    if (!format) throw new Error('It is not an image.');
    return [text(`Image ${path}:`), { type: 'image', mimeType: `image/${format}`, data: bytes.toString('base64') }];
  } catch (error) {
    return [text(`Image ${path} could not be read. ${messageOf(error)}`)];
  }
}

/** The images from `first` on that fit in one reply, which is always at least one. */
async function imagesThatFit({ fetched, images }: Transfer, first: number): Promise<Content[]> {
  const fitting: Content[] = [];
  let bytes = 0;
  for (const path of images.slice(first)) {
    const content = await imageContent(fetched, path);
    bytes += content.reduce((sum, each) => sum + (each.type === 'image' ? each.data.length : 0), 0);
    if (bytes > LIMITS.replyImageBytes && fitting.length > 0) break;
    fitting.push(content);
  }
  return fitting;
}

/** The reply that starts at the piece `start`, and the first piece that it leaves out. */
async function replyFrom(transfer: Transfer, start: number): Promise<{ content: Content; end: number }> {
  const { token, parts, images } = transfer;
  const part = parts[start];
  const firstImage = Math.max(0, start - parts.length);
  const shown = start >= parts.length - 1 ? await imagesThatFit(transfer, firstImage) : [];
  const end = start + (part === undefined ? 0 : 1) + shown.length;
  const isLast = end === parts.length + images.length;

  const progress = [
    part !== undefined && parts.length > 1 && `Part ${start + 1} of ${parts.length} of one JSON list.`,
    shown.length > 0 &&
      shown.length < images.length &&
      `Images ${firstImage + 1} to ${firstImage + shown.length} of ${images.length}.`,
  ].filter(Boolean);
  const next = isLast ? 'That is all.' : `Call get_answers with {"cursor":"${token}-${end}"} for the next.`;
  const note = progress.length > 0 ? [text(`\n[${progress.join(' ')} ${next}]`)] : [];
  return { content: [...(part === undefined ? [] : [text(part)]), ...note, ...shown.flat()], end };
}

function beginTransfer(fetched: Fetched, { transfers }: AnswerCalls): Transfer {
  const transfer = {
    token: randomBytes(3).toString('hex'),
    fetched,
    parts: splitIntoParts(JSON.stringify(fetched.answers.map(withAdvice))),
    images: fetched.answers.flatMap(({ images = [] }) => images),
    sentPieces: new Set<number>(),
  };
  transfers.set(transfer.token, transfer);
  return transfer;
}

/** Undefined if there is no answer. */
async function findStart(
  { cursor, all }: AnswersInput,
  { client, calls }: ToolCall,
): Promise<{ transfer: Transfer; start: number } | undefined> {
  if (!cursor) {
    const fetched = await client.fetchAnswers({ all });
    return fetched.answers.length > 0 ? { transfer: beginTransfer(fetched, calls), start: 0 } : undefined;
  }
  const [, token = '', piece] = /^(\w+)-(\d+)$/.exec(cursor) ?? [];
  const [transfer, start] = [calls.transfers.get(token), Number(piece)];
  if (!transfer || start >= transfer.parts.length + transfer.images.length)
    throw new Error('That cursor is not known. Call get_answers with no cursor to start again.');
  return { transfer, start };
}

async function serve(input: AnswersInput, call: ToolCall, reply: (result: CallToolResult) => void): Promise<void> {
  const found = await findStart(input, call);
  if (!found) return reply({ content: [text('[]')] });
  const { transfer, start } = found;
  const { content, end } = await replyFrom(transfer, start);
  reply({ content });
  if (!(await call.isReplySent)) return;
  for (let piece = start; piece < end; piece++) transfer.sentPieces.add(piece);
  if (transfer.sentPieces.size < transfer.parts.length + transfer.images.length) return;
  call.calls.transfers.delete(transfer.token);
  await transfer.fetched.confirm();
}

export async function getAnswers(input: AnswersInput, call: ToolCall): Promise<CallToolResult> {
  const waitMs = input.cursor ? 0 : Math.ceil(Math.min(input.wait_seconds ?? 0, LIMITS.waitSeconds) * 1000);
  // The wait comes before the call joins the queue, so that it holds up no other call.
  if (waitMs) {
    const wait = AbortSignal.any([call.signal, AbortSignal.timeout(waitMs)]);
    await call.client.fetchAnswers({ all: input.all, wait });
  }
  // A receipt that cannot be written fails after the reply has gone. The answer then stays due.
  return new Promise((resolve, reject) => void call.calls.queue.run(() => serve(input, call, resolve)).catch(reject));
}
