import { randomUUID } from 'node:crypto';
import { LIMITS } from '@shared/limits';
import type { AnswerContent } from '@shared/page';
import { type ReviewComment, type ReviewDraft, type Thread, withoutSent } from '@shared/review';
import type { Checkout } from '../../git/checkout';
import { takeDetails } from '../../git/snapshot-details';
import type { Snapshots } from '../../git/snapshots';
import { answerOnCarrier, holderOf, type SendAnswer } from '../pages/carrier-page';
import type { PageStore } from '../pages/page-store';
import type { Session } from '../sessions/session';
import type { SessionChanges } from './changes';
import { diffText } from './changes-page';
import { follow, spotOfComment, spotOfThread } from './places';
import type { ReviewFiles } from './review-files';

interface Parts {
  pages: PageStore;
  reviews: ReviewFiles;
  snapshots: Snapshots;
  changes: Pick<SessionChanges, 'checkoutOf' | 'baseOf'>;
  answer: SendAnswer;
}

/** A comment, and the thread that it begins or goes on with, both as of the snapshot that was reviewed. */
interface Sent {
  comment: AnswerContent['comments'][number];
  thread?: Thread;
}

async function asOf(
  checkout: Checkout,
  tree: string,
  round: number,
  given: ReviewComment,
  threads: Thread[],
): Promise<Sent> {
  const { id = randomUUID(), snapshot: _snapshot, threadId, offset: _offset, ...comment } = given;
  if (comment.image) return { comment };
  const earlier = threads.find((thread) => thread.id === threadId);
  const spot = earlier ? spotOfThread(earlier) : spotOfComment(given);
  const now = spot && (await follow(checkout, spot, tree));
  const thread = {
    id: earlier?.id ?? id,
    file: now?.path ?? spot?.path,
    lines: now?.range,
    snapshot: tree,
    quote: earlier?.quote ?? comment.quote,
    messages: [...(earlier?.messages ?? []), { text: comment.text, round, by: comment.by }],
    isResolved: false,
  };
  const { start = 0, end = 0 } = thread.lines ?? {};
  // The agent is given the lines as they are numbered now. Those that were removed keep their old numbers.
  const lines =
    now?.range && (comment.side !== 'old' || now.fate === 'unchanged')
      ? { line: Math.max(1, Math.min(start + 1, end)), endLine: Math.max(1, end), side: 'new' as const }
      : {};
  return {
    thread,
    comment: {
      ...comment,
      ...lines,
      file: thread.file,
      quote: thread.quote,
      inReplyTo: earlier?.messages.at(-1)?.text,
    },
  };
}

/** Sends a review as the answer to a page that holds the files which it is about, and begins the next round. */
export class Rounds {
  constructor(private readonly parts: Parts) {}

  async draftOf(session: Session): Promise<ReviewDraft> {
    return (await this.parts.reviews.of(session)).draft;
  }

  saveDraft(session: Session, draft: ReviewDraft): Promise<void> {
    return this.parts.reviews.change(session, () => ({ draft }));
  }

  resolve(session: Session, threadId: string, isResolved: boolean): Promise<void> {
    return this.parts.reviews.change(session, ({ threads }) => ({
      threads: threads.map((thread) => (thread.id === threadId ? { ...thread, isResolved } : thread)),
    }));
  }

  dropFinding(session: Session, findingId: string): Promise<void> {
    return this.parts.reviews.change(session, ({ findings }) => ({
      findings: findings.filter(({ id }) => id !== findingId),
    }));
  }

  async readImage(session: Session, path: string): Promise<Buffer> {
    return (await holderOf(this.parts.pages, session, path)).files.readImage(path);
  }

  /** `tree` is the snapshot that the user read. A draft with nothing in it ends the round, and tells the agent nothing. */
  async send(session: Session, tree: string, draft: ReviewDraft): Promise<void> {
    const { reviews, changes } = this.parts;
    const checkout = await changes.checkoutOf(session);
    // Before the agent hears of it and edits again.
    const [base, review, details] = await Promise.all([
      changes.baseOf(session, checkout),
      reviews.of(session),
      this.detailsOf(checkout, tree).catch(() => undefined),
    ]);
    const round = review.rounds.length + 1;
    const sent: Sent[] = [];
    for (const comment of draft.comments.filter(({ text }) => text.trim()))
      sent.push(await asOf(checkout, tree, round, comment, review.threads));
    const { text, images } = draft;
    const comments = sent.map(({ comment }) => comment);
    if (comments.length > 0 || text.trim() || images.length > 0) {
      const files = new Set(comments.map(({ file }) => file));
      const diff = await diffText(
        checkout,
        { from: base.commit, to: tree },
        { wanted: ({ path }) => files.has(path) },
      ).catch(() => '');
      const heading = `Round ${round} of your review, against ${base.name}.${diff && ' These are the files that you commented on.'}\n`;
      const paths = images.length > 0 ? images.map(({ path }) => path) : undefined;
      const page = {
        origin: 'review',
        title: 'Review',
        format: 'diff',
        text: heading + (diff.length < LIMITS.reviewFileBytes ? diff : ''),
      } as const;
      await answerOnCarrier(this.parts, session, page, { text, comments, images: paths });
    }

    const whole = text.trim()
      ? [{ id: randomUUID(), snapshot: tree, quote: '', messages: [{ text, round }], isResolved: false }]
      : [];
    const renewed = new Map(
      [...sent.flatMap(({ thread }) => thread ?? []), ...whole].map((thread) => [thread.id, thread]),
    );
    await reviews.change(session, (now) => ({
      rounds: [...now.rounds, { root: checkout.root, tree, base: base.commit, details }],
      threads: [...now.threads.filter(({ id }) => !renewed.has(id)), ...renewed.values()],
      draft: withoutSent(now.draft, draft),
    }));
  }

  /** Undefined if the checkout is no longer as the user read it. */
  private async detailsOf(checkout: Checkout, tree: string): Promise<string | undefined> {
    const snapshot = await this.parts.snapshots.take(checkout);
    return snapshot.tree === tree ? takeDetails(checkout, snapshot) : undefined;
  }
}
