import type { Outgoing } from '@shared/answering';
import { Refusal } from '@shared/errors';
import type { Answer, AnswerContent, FailedCheck, PageRef } from '@shared/page';
import type { Answerable } from '../answering/answers';
import { withCommentIds } from '../answering/comment-ids';
import type { Checkouts } from '../checkouts/checkouts';
import { type AnswerMark, orderOf } from '../pages/conversation-files';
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

/** The latest answer, those that are not delivered, and those that have had a reply since the latest was sent. */
function currentAmong(marks: AnswerMark[]): AnswerMark[] {
  const latest = marks.reduce((order, { id }) => Math.max(order, orderOf(id)), 0);
  return marks.filter(
    ({ id, isDelivered, repliedAt = '' }) => !isDelivered || orderOf(id) === latest || Date.parse(repliedAt) > latest,
  );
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
    const answer = await this.parts.delivery.toSession(session, name, {
      ...given,
      content: withCommentIds(given.content, given.key),
    });
    this.parts.sessions.wake(session);
    return answer;
  }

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
    const current = new Set(currentAmong([...holders.values()].flatMap(({ answers }) => answers.to(name))));
    const found = [...holders.values()].map((each) =>
      sentIn(
        each,
        each.answers.to(name).filter((mark) => current.has(mark)),
      ),
    );
    const all = (await Promise.all(found)).flat();
    // A fork has a copy of each of its parent's answers.
    return [...new Map(all.map((sent) => [sent.answer.id, sent])).values()].sort((a, b) =>
      a.answer.submittedAt.localeCompare(b.answer.submittedAt),
    );
  }
}
