// What an agent's own records say of its work on a task.
import type { Attempt } from '@shared/attempts';
import type { RequestInput, RequestOutput } from '@shared/contract';
import type { ConversationSummary, Entry, Transcript, TranscriptPosition } from '@shared/history';
import type { ConversationRef } from '@shared/page';
import { addCosts, localDay, sumTokens, totalOf } from '@shared/usage';
import { isInside } from '../../system/files/files';
import type { SessionRecord } from '../sessions/session-record';
import type { TaskRecord } from './task-records';

export interface HistoryReader {
  call<Name extends 'history.list' | 'history.transcript' | 'history.usage'>(
    name: Name,
    input: RequestInput<Name>,
  ): Promise<RequestOutput<Name>>;
}

/** The latest first. */
async function* entriesOf(history: HistoryReader, conversation: ConversationRef): AsyncGenerator<Entry> {
  for (let position: TranscriptPosition | undefined = {}; position; ) {
    const { entries, earlier }: Transcript = await history.call('history.transcript', { conversation, position });
    yield* entries.toReversed();
    position = earlier;
  }
}

/** A retry's conversation begins with a copy of earlier turns, which are not its work. */
async function replyAndTime(
  entries: AsyncGenerator<Entry>,
  since: number,
): Promise<Pick<Attempt, 'reply' | 'workedMs'>> {
  let reply: Attempt['reply'];
  let workedMs: number | undefined;
  let turnEnd: number | undefined;
  for await (const { kind, at, text, isRewound } of entries) {
    if (at < since) break;
    if (kind === 'agent' && text.trim() && !isRewound) reply ??= { text, isCut: false };
    if (kind === 'agent' || kind === 'tool') turnEnd ??= at;
    if ((kind === 'user' || kind === 'answer') && turnEnd !== undefined) {
      workedMs = (workedMs ?? 0) + Math.max(0, turnEnd - at);
      turnEnd = undefined;
    }
  }
  return { reply, workedMs };
}

/** History counts by folder and day, so it cannot tell a task from another that had its folder earlier that day. */
async function usageOf(
  history: HistoryReader,
  { top, startedAt }: TaskRecord,
  agent: string,
  inFolder: ConversationSummary[],
): Promise<Pick<Attempt, 'tokens' | 'costUsd'>> {
  const firstDay = localDay(new Date(startedAt));
  const isOthers = (each: ConversationSummary): boolean =>
    Date.parse(each.startedAt) < startedAt && localDay(new Date(each.updatedAt)) >= firstDay;
  if (inFolder.some(isOthers)) return {};
  const rows = (await history.call('history.usage', undefined)).filter(
    (row) => row.workspace === top && row.agent === agent && (row.day ?? '') >= firstDay,
  );
  if (rows.length === 0) return {};
  return { tokens: totalOf(sumTokens(rows)), costUsd: addCosts(...rows.map(({ costUsd }) => costUsd)) };
}

export async function readConversation(
  history: HistoryReader,
  task: TaskRecord,
  { agent, conversationId: id }: SessionRecord,
): Promise<Attempt> {
  if (!id) return {};
  const { conversations } = await history.call('history.list', { dir: task.top });
  const inFolder = conversations.filter((each) => each.agent === agent && isInside(task.top, each.dir));
  const own = inFolder.find((each) => each.id === id);
  if (!own) return {};
  // Reading a transcript also indexes it, so this comes before the usage.
  const said = await replyAndTime(entriesOf(history, { agent, id }), task.retryOf ? task.startedAt : 0);
  // A retry's own conversation is older than its task, since a fork keeps the times of what it copies.
  const others = inFolder.filter((each) => !task.retryOf || each !== own);
  return { ...said, model: own.model, ...(await usageOf(history, task, agent, others)) };
}
