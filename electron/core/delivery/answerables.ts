// How the drafts and answers of a page, and of a thing that a checkout owns, are found and sent.
import { contentOf, type Outgoing } from '@shared/answering';
import type { Answer, AnswerContent, PageRef } from '@shared/page';
import type { Answerable } from '../answering/answers';
import type { Checkouts } from '../checkouts/checkouts';
import { stageOf } from '../pages/conversation-files';
import type { ConversationPages } from '../pages/conversation-pages';
import type { PageStore } from '../pages/page-store';
import type { Sessions } from '../sessions/sessions';
import type { Delivery } from './delivery';

type CheckoutKind = 'changes' | 'preview';

/** What stands in the `page` of an answer that is to no page. */
const NAMES = { changes: 'review-of-changes', preview: 'preview-of-app' };

/** Takes an answer by the agent's own channel, and gives whether the agent then has all of it. */
type Carry = (
  ask: { sessionId: string; id: string },
  page: PageRef,
  revision: number,
  content: AnswerContent,
) => Promise<boolean>;

async function sentIn(pages: ConversationPages, name: string, count?: number): ReturnType<Answerable['sent']> {
  const { conversation, files } = pages;
  const marks = pages.answers.to(name).slice(count && -count);
  const answers = await files.readAnswers(marks.map(({ id }) => id));
  return answers.map((answer) => ({
    answer,
    stage: stageOf(pages.answers.get(answer.id)),
    conversation,
    images: files.images,
  }));
}

export function answerablePage(store: PageStore, delivery: Delivery, carry: Carry): Answerable<'page'> {
  return {
    withDraft: ({ page }, use) => store.at(page, (pages, name) => pages.withDrafts((drafts) => use(drafts, name))),
    sent: ({ page }) => store.at(page, sentIn),
    send(outgoing) {
      const { key, sentAt, target } = outgoing;
      const { page, revision, ask } = target;
      const content = contentOf(outgoing);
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

/** Stores an answer for the session that it names. */
export type SendToAgent = (about: { title: string; revision?: number }, content: AnswerContent) => Promise<Answer>;

/** `send` has what is particular to the kind. */
export function answerableOfCheckout<Kind extends CheckoutKind>(
  {
    checkouts,
    sessions,
    pages,
    delivery,
  }: { checkouts: Checkouts; sessions: Sessions; pages: PageStore; delivery: Delivery },
  kind: Kind,
  send: (outgoing: Outgoing<Kind>, toAgent: SendToAgent) => Promise<Answer | undefined>,
): Answerable<Kind> {
  const name = NAMES[kind];
  const answerable: Answerable<CheckoutKind> = {
    withDraft: async ({ checkout }, use) => use((await checkouts.around(checkout)).drafts, kind),
    async sent({ checkout }) {
      const conversations = sessions.inCheckout(checkout).flatMap((session) => session.conversations);
      const opened = conversations.flatMap((each) => pages.ifOpen(each) ?? []);
      const latest = (await Promise.all(opened.map((each) => sentIn(each, name, 1)))).flat();
      return latest.sort((a, b) => a.answer.submittedAt.localeCompare(b.answer.submittedAt)).slice(-1);
    },
    async send(outgoing) {
      const { key, sentAt, target } = outgoing;
      const { root, drafts } = await checkouts.around(target.checkout);
      return send(
        { ...outgoing, target: { ...target, checkout: root } } as Outgoing<Kind>,
        ({ title, revision = 1 }, content) =>
          delivery.toSession(sessions.get(target.to), name, {
            key,
            sentAt,
            title,
            revision,
            content,
            images: drafts.images,
          }),
      );
    },
  };
  return answerable as unknown as Answerable<Kind>;
}
