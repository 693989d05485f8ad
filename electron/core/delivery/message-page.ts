import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { LIMITS } from '@shared/limits';
import type { ConversationRef } from '@shared/page';
import type { PageStore } from '../pages/page-store';
import type { Delivery } from './delivery';

const TITLE = 'A message from the user';
const TEXT = 'Each answer to this page is a message that the user queued for the end of a turn.';

/** Stores a message as the answer to a page that the pane does not show, so that the agent fetches it as any other. */
export async function sendAsAnswer(
  store: PageStore,
  delivery: Pick<Delivery, 'answer'>,
  conversation: ConversationRef,
  text: string,
): Promise<void> {
  const pages = await store.open(conversation);
  const [replace, last] = pages.records.present.findLast(([, { origin }]) => origin === 'message') ?? [];
  // A turn can be shorter than the time that a page wants between two answers.
  if (Date.now() - Date.parse(last?.publishedAt ?? '') < 2 * LIMITS.answerIntervalMs)
    await delay(LIMITS.answerIntervalMs);
  const page = { bytes: Buffer.from(TEXT), title: TITLE, replace, warnings: [], requestId: randomUUID() };
  const name = await pages.publish({ ...page, format: 'markdown', origin: 'message' });
  await delivery.answer({ conversation, name }, pages.record(name).revision, {
    action: null,
    fields: {},
    text,
    comments: [],
  });
}
