// A review, a preview and a queued message have no page of the agent's to answer, so Recto makes one to carry the answer.
import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { LIMITS } from '@shared/limits';
import type { Answer, AnswerContent, AnswerStage, ConversationRef, PageOrigin, PageRef } from '@shared/page';
import type { PageFormat } from '@shared/page-format';
import { exists } from '../../system/files/files';
import type { ConversationPages } from './conversation-pages';
import type { PageStore } from './page-store';

export type SendAnswer = (page: PageRef, revision: number, content: AnswerContent) => Promise<Answer>;

/** `conversations` has the present one first. */
interface Owner {
  conversation: ConversationRef;
  conversations: ConversationRef[];
}

/** An image is stored with the conversation that the session was in when it was attached. */
export async function holderOf(
  store: PageStore,
  { conversation, conversations }: Owner,
  path: string,
): Promise<ConversationPages> {
  for (const each of conversations) {
    const pages = await store.open(each);
    if (await exists(pages.files.image(path))) return pages;
  }
  return store.open(conversation);
}

/** Publishes the next revision of the conversation's page of this origin, and answers it. */
export async function answerOnCarrier(
  { pages: store, answer }: { pages: PageStore; answer: SendAnswer },
  owner: Owner,
  { text, ...page }: { origin: PageOrigin; title: string; format: PageFormat; text: string },
  content: Omit<AnswerContent, 'action' | 'fields'>,
): Promise<void> {
  const { conversation } = owner;
  const pages = await store.open(conversation);
  for (const path of content.images ?? []) {
    const holder = await holderOf(store, owner, path);
    if (holder !== pages) await pages.images.copyFrom(holder.files, path);
  }
  const [replace, last] = pages.records.present.findLast(([, { origin }]) => origin === page.origin) ?? [];
  // These are separate answers, and must not be refused for following each other so closely on one page.
  if (Date.now() - Date.parse(last?.publishedAt ?? '') < 2 * LIMITS.answerIntervalMs)
    await delay(LIMITS.answerIntervalMs);
  const name = await pages.publish({
    ...page,
    bytes: Buffer.from(text),
    replace,
    warnings: [],
    requestId: randomUUID(),
  });
  await answer({ conversation, name }, pages.record(name).revision, { action: null, fields: {}, ...content });
}

/** How far the last such answer has come. */
export function lastCarried(
  store: PageStore,
  { conversations }: Owner,
  wanted: PageOrigin,
): { page: PageRef; stage: AnswerStage } | undefined {
  for (const conversation of conversations) {
    const pages = store.ifOpen(conversation);
    const [name] = pages?.records.present.findLast(([, { origin }]) => origin === wanted) ?? [];
    const stage = name && pages?.summary(name)?.answers.at(-1)?.stage;
    if (name && stage) return { page: { conversation, name }, stage };
  }
  return undefined;
}
