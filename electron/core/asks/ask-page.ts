import { hasWords } from '@shared/answering';
import { type OpenAsk, PLAN_ACTIONS } from '@shared/ask';
import type { ConversationRef } from '@shared/page';
import type { Ask } from '../../agents/ask';
import type { ConversationPages } from '../pages/conversation-pages';
import { digestOf } from '../pages/page-records';
import type { PageStore } from '../pages/page-store';
import { questionPage } from './question-form';

export type AskPage = NonNullable<OpenAsk['shownAs']> & { digest: string };

export function hasPage({ plan, questions }: Ask): boolean {
  return Boolean(plan ?? questions?.length);
}

function firstLineOf(plan: string): string | undefined {
  return plan.trim().split('\n', 1)[0]?.trim();
}

/**
 * The page that a plan is the next revision of: the last plan's, if the user sent that back or it begins alike and was not
 * approved here. Words that were left unsent on it would go with this plan's answer, so then there is none.
 */
async function revisedBy(plan: string, pages: ConversationPages): Promise<string | undefined> {
  const [name, record] = pages.records.present.findLast(([, { origin }]) => origin === 'plan') ?? [];
  if (!name || !record || hasWords(pages.drafts.get(name))) return undefined;
  const marks = pages.answers.to(name).filter(({ revision }) => revision === record.revision);
  const actions = (await pages.files.readAnswers(marks.map(({ id }) => id))).map(({ action }) => action);
  if (actions.length > 0) return actions.includes(PLAN_ACTIONS.approve) ? undefined : name;
  return firstLineOf(String((await pages.read(name, record.revision)).bytes)) === firstLineOf(plan) ? name : undefined;
}

/** The same ask, seen again, gives the same page. */
export async function publishAsk(store: PageStore, conversation: ConversationRef, ask: Ask): Promise<AskPage> {
  const { id, plan, questions = [] } = ask;
  const pages = await store.open(conversation);
  const bytes = Buffer.from(plan ?? questionPage(questions));
  const title = questions.map(({ header, text }) => header || text).join(', ');
  const replace = plan && (await revisedBy(plan, pages));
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

export function isAnswered(store: PageStore, { page, revision }: AskPage): boolean {
  const marks = store.ifOpen(page.conversation)?.answers.to(page.name) ?? [];
  return marks.some((mark) => mark.revision === revision);
}
