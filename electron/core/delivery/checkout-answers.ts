import type { Outgoing } from '@shared/answering';
import { Refusal } from '@shared/errors';
import type { Answer, AnswerContent, AnswerStage, FailedCheck, PageRef } from '@shared/page';
import type { Answerable } from '../answering/answers';
import type { Checkouts } from '../checkouts/checkouts';
import { stageOf } from '../pages/conversation-files';
import type { ConversationPages, NewAnswer } from '../pages/conversation-pages';
import type { PageStore } from '../pages/page-store';
import type { Session } from '../sessions/session';
import type { Sessions } from '../sessions/sessions';
import type { Delivery } from './delivery';
import { sentIn } from './page-answers';

/** What stands in the `page` of an answer that is to no page. */
const NAMES = {
  changes: 'review-of-changes',
  preview: 'preview-of-app',
  check: 'failed-check',
  terminal: 'terminal-output',
};
type Kind = keyof typeof NAMES;

/** Stores an answer for the session that it names. */
export type SendToAgent = (about: { title: string; revision?: number }, content: AnswerContent) => Promise<Answer>;

interface Failure {
  key: string;
  title: string;
  text?: string;
  check: FailedCheck;
}

function hasUnfetched(pages: ConversationPages | undefined): boolean {
  return Boolean(pages?.answers.undelivered.some(({ page }) => Object.values(NAMES).includes(page)));
}

function undeliveredOrLast<T>(all: T[], stageOfEach: (each: T) => AnswerStage): T[] {
  return all.filter((each, at) => stageOfEach(each) !== 'delivered' || at === all.length - 1);
}

/** The answers to what a checkout owns. Each is stored with the conversation of the agent that is to get it. */
export class CheckoutAnswers {
  constructor(
    private readonly parts: { checkouts: Checkouts; sessions: Sessions; pages: PageStore; delivery: Delivery },
  ) {}

  /** `send` has what is particular to the kind. */
  answerable<Own extends Kind>(
    kind: Own,
    send: (outgoing: Outgoing<Own>, toAgent: SendToAgent) => Promise<Answer | undefined>,
  ): Answerable<Own> {
    const { checkouts, sessions } = this.parts;
    const answerable: Answerable<Kind> = {
      withDraft: async ({ checkout }, use) => use((await checkouts.around(checkout)).drafts, kind),
      sent: ({ checkout }) => this.sent(checkout, NAMES[kind]),
      send: async (outgoing) => {
        const { key, sentAt, target } = outgoing;
        const { root, drafts } = await checkouts.around(target.checkout);
        const toAgent: SendToAgent = ({ title, revision = 1 }, content) =>
          this.deliver(sessions.get(target.to), NAMES[kind], {
            key,
            sentAt,
            title,
            revision,
            content,
            images: drafts.images,
          });
        return send({ ...outgoing, target: { ...target, checkout: root } } as Outgoing<Own>, toAgent);
      },
    };
    return answerable as unknown as Answerable<Own>;
  }

  /** Sends a failed check with no draft, as at one click. Of those with one `key`, only the first is taken. */
  async sendFailure(to: Session, { key, title, text = '', check }: Failure): Promise<Answer> {
    const { drafts } = await this.parts.checkouts.open(to.folders.checkout);
    const content = { action: null, fields: {}, text, comments: [], check };
    return this.deliver(to, NAMES.check, {
      key,
      sentAt: Date.now(),
      title,
      revision: 1,
      content,
      images: drafts.images,
    });
  }

  /** Call before a tab closes, so that its checkout goes on showing what the agent never fetched. */
  async keepUnfetched({ conversations, folders }: Session): Promise<void> {
    const unfetched = conversations.filter((each) => hasUnfetched(this.parts.pages.ifOpen(each)));
    if (unfetched.length === 0) return;
    const files = await this.parts.checkouts.open(folders.checkout);
    await files
      .change(({ closedRecipients }) => ({ closedRecipients: [...closedRecipients, ...unfetched] }))
      .catch(() => {});
  }

  /** Moves the answers that a conversation has not fetched to another session. Each is stored there before it is removed. */
  async handOver({ conversation, name }: PageRef, to: Session): Promise<void> {
    if (!Object.values(NAMES).includes(name)) throw new Refusal('An answer to a page stays with its conversation.');
    if (to.conversations.some(({ id }) => id === conversation.id)) throw new Refusal('That session has it already.');
    const from = await this.parts.pages.open(conversation);
    const ids = from.answers.undelivered.flatMap(({ id, page }) => (page === name ? id : []));
    for (const answer of await from.files.readStoredAnswers(ids)) {
      const { id, key = id, title, revision, action, fields, text, comments, images, errors, check } = answer;
      const content = { action, fields, text, comments, images, errors, check };
      await this.deliver(to, name, { key, sentAt: Date.now(), title, revision, content, images: from.files.images });
      await from.answers.withdraw(id);
    }
  }

  private async deliver(session: Session, name: string, given: NewAnswer & { title: string }): Promise<Answer> {
    const answer = await this.parts.delivery.toSession(session, name, given);
    this.parts.sessions.wake(session);
    return answer;
  }

  /** Every answer that is not delivered, and the latest. */
  private async sent(checkout: string, name: string): ReturnType<Answerable['sent']> {
    const { checkouts, sessions, pages } = this.parts;
    const files = await checkouts.around(checkout);
    const ofClosed = await Promise.all(files.state.closedRecipients.map((each) => pages.open(each)));
    const done = ofClosed.flatMap((each) => (hasUnfetched(each) ? [] : each.conversation.id));
    if (done.length > 0)
      files
        .change((state) => ({ closedRecipients: state.closedRecipients.filter(({ id }) => !done.includes(id)) }))
        .catch(() => {});
    // A tab that is closing counts too: it is not among the closed ones yet.
    const ofOpen = sessions.all
      .filter(({ folders }) => folders.checkout === checkout)
      .flatMap(({ conversations }) => conversations.flatMap((each) => pages.ifOpen(each) ?? []));
    const holders = new Map([...ofClosed, ...ofOpen].map((each) => [each.conversation.id, each]));
    const found = [...holders.values()].map((each) => sentIn(each, undeliveredOrLast(each.answers.to(name), stageOf)));
    const all = (await Promise.all(found))
      .flat()
      .sort((a, b) => a.answer.submittedAt.localeCompare(b.answer.submittedAt));
    return undeliveredOrLast(all, ({ stage }) => stage);
  }
}
