import { hasWords } from '@shared/answering';
import type { OpenAsk } from '@shared/ask';
import type { ConversationRef } from '@shared/page';
import type { Ask } from '../../agents/ask';
import { digestOf } from '../pages/page-records';
import type { PageStore } from '../pages/page-store';
import { questionPage } from './question-form';

export type AskPage = NonNullable<OpenAsk['shownAs']> & { digest: string };

export function hasPage({ plan, questions }: Ask): boolean {
  return Boolean(plan ?? questions?.length);
}

/**
 * A plan is the next revision of the conversation's last plan, unless words were left unsent on that: they would go with
 * this plan's answer. The same ask, seen again, gives the same page.
 */
export async function publishAsk(store: PageStore, conversation: ConversationRef, ask: Ask): Promise<AskPage> {
  const { id, plan, questions = [] } = ask;
  const pages = await store.open(conversation);
  const bytes = Buffer.from(plan ?? questionPage(questions));
  const title = questions.map(({ header, text }) => header || text).join(', ');
  const [last] = pages.records.present.findLast(([, { origin }]) => origin === 'plan') ?? [];
  const replace = last && !hasWords(pages.drafts.get(last)) ? last : undefined;
  const name = await pages.publish({
    ...(plan ? { format: 'markdown', origin: 'plan', replace } : { format: 'html', origin: 'question', title }),
    bytes,
    source: 'Plan',
    warnings: [],
    requestId: `ask-${id}`,
  });
  return { page: { conversation, name }, revision: pages.record(name).revision, digest: digestOf(bytes) };
}

/** The page's title, or undefined if it no longer shows what was asked: the agent can replace it, or edit its file. */
export function titleIfIntact(store: PageStore, { page, revision, digest }: AskPage): string | undefined {
  const records = store.ifOpen(page.conversation)?.records;
  const record = records?.isPresent(page.name) ? records.all.get(page.name) : undefined;
  return record?.revision === revision && record.digest === digest ? record.title : undefined;
}
