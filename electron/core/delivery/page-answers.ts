// How a page's draft and answers are found and sent.
import { contentOf } from '@shared/answering';
import type { AnswerContent, PageRef } from '@shared/page';
import type { Answerable } from '../answering/answers';
import { withCommentIds } from '../answering/comment-ids';
import { type AnswerMark, stageOf } from '../pages/conversation-files';
import type { ConversationPages } from '../pages/conversation-pages';
import type { PageStore } from '../pages/page-store';
import type { Delivery } from './delivery';

/** Takes an answer by the agent's own channel, and gives whether the agent then has all of it. */
type Carry = (
  ask: { sessionId: string; id: string },
  page: PageRef,
  revision: number,
  content: AnswerContent,
) => Promise<boolean>;

export async function sentIn(pages: ConversationPages, marks: AnswerMark[]): ReturnType<Answerable['sent']> {
  const { conversation, files } = pages;
  const answers = await files.readStoredAnswers(marks.map(({ id }) => id));
  return answers.map(({ key: _key, replies, ...answer }) => ({
    answer,
    replies,
    stage: stageOf(pages.answers.get(answer.id)),
    conversation,
    images: files.images,
  }));
}

export function answerablePage(store: PageStore, delivery: Delivery, carry: Carry): Answerable<'page'> {
  return {
    withDraft: ({ page }, use) => store.at(page, (pages, name) => pages.withDrafts((drafts) => use(drafts, name))),
    sent: ({ page }) => store.at(page, (pages, name) => sentIn(pages, pages.answers.to(name))),
    send(outgoing) {
      const { key, sentAt, target } = outgoing;
      const { page, revision, ask } = target;
      const content = withCommentIds(contentOf(outgoing), key);
      return delivery.toPage(page, {
        key,
        sentAt,
        revision,
        content,
        carry: ask && (() => carry(ask, page, revision, content)),
      });
    },
  };
}
