import { type Comment, contentOf, hasText, hasWords, type Outgoing, wordsWithSuggestion } from '@shared/answering';
import { type Answer, type AnswerContent, conversationKey } from '@shared/page';
import type { Thread } from '@shared/review';
import type { Checkout } from '../../git/checkout';
import { takeDetails } from '../../git/snapshot-details';
import type { Snapshots } from '../../git/snapshots';
import { commentId } from '../answering/comment-ids';
import type { Checkouts } from '../checkouts/checkouts';
import type { Sessions } from '../sessions/sessions';
import type { CheckoutChanges } from './changes';
import { follow, spotOfComment, spotOfThread } from './positions';

interface Parts {
  sessions: Pick<Sessions, 'find'>;
  checkouts: Checkouts;
  snapshots: Snapshots;
  changes: Pick<CheckoutChanges, 'baseOf'>;
}

/** A comment, and the thread that it begins or goes on with, both as of the snapshot that was reviewed. The thread has only the new message. */
interface Placed {
  comment: Comment;
  inReplyTo?: string;
  thread?: Thread;
}

async function asOf(
  checkout: Checkout,
  tree: string,
  round: number,
  comment: Comment,
  threads: Thread[],
): Promise<Placed> {
  if (comment.on !== 'changes') return { comment };
  const earlier = threads.find((thread) => thread.id === comment.threadId);
  const spot = earlier ? spotOfThread(earlier) : spotOfComment(comment);
  const now = spot && (await follow(checkout, spot, tree));
  const thread = {
    id: earlier?.id ?? comment.id,
    file: now?.path ?? spot?.path,
    lines: now?.range,
    snapshot: tree,
    quote: earlier?.quote ?? comment.quote,
    messages: [{ text: comment.text, round, by: comment.by, suggestion: comment.suggestion }],
    isResolved: false,
  };
  const { start = 0, end = 0 } = thread.lines ?? {};
  // The agent is given the lines as they are numbered now. Those that were removed keep their old numbers.
  const lines =
    now?.range && (comment.side !== 'old' || now.fate === 'unchanged')
      ? { line: Math.max(1, Math.min(start + 1, end)), endLine: Math.max(1, end), side: 'new' as const }
      : {};
  const followed = earlier?.messages.findLast(({ isReply }) => !isReply);
  const inReplyTo = followed && (followed.text || wordsWithSuggestion(followed));
  return { thread, inReplyTo, comment: { ...comment, ...lines, file: thread.file, quote: thread.quote } };
}

/** Joins each thread's new message to those that it has now, since a reply may have come while the review was sent. */
function goneOnWith(threads: Thread[], renewed: Thread[]): Thread[] {
  const byId = new Map(threads.map((thread) => [thread.id, thread]));
  for (const thread of renewed) {
    const messages = [...(byId.get(thread.id)?.messages ?? []), ...thread.messages];
    // Deleted first, so that it moves to the end.
    byId.delete(thread.id);
    byId.set(thread.id, { ...thread, messages });
  }
  return [...byId.values()];
}

/** Sends a review, and begins the next round. */
export class Rounds {
  constructor(private readonly parts: Parts) {}

  /** A draft with nothing in it ends the round, and tells the agent nothing. */
  readonly send = async (
    outgoing: Outgoing<'changes'>,
    toAgent: (about: { title: string; revision: number }, content: AnswerContent) => Promise<Answer>,
  ): Promise<Answer | undefined> => {
    const { sessions, checkouts, snapshots, changes } = this.parts;
    const { key, target, draft } = outgoing;
    const { tree } = target;
    const [checkout, files] = await Promise.all([snapshots.open(target.checkout), checkouts.open(target.checkout)]);
    // Before the agent hears of it and edits again.
    const [base, details] = await Promise.all([
      changes.baseOf(checkout),
      this.detailsOf(checkout, tree).catch(() => undefined),
    ]);
    const round = files.state.rounds.length + 1;
    const placed: Placed[] = [];
    for (const comment of draft.comments.filter(hasText))
      placed.push(await asOf(checkout, tree, round, comment, files.state.threads));
    const content = contentOf({ ...outgoing, draft: { ...draft, comments: placed.map(({ comment }) => comment) } });
    const comments = content.comments.map((comment, at) => {
      const { thread, inReplyTo } = placed[at] ?? {};
      return { ...comment, id: thread && commentId(key, thread.id), inReplyTo };
    });
    const answer = hasWords(draft)
      ? await toAgent({ title: 'Review', revision: round }, { ...content, comments })
      : undefined;
    if (files.state.rounds.some((each) => each.key === key)) return answer;

    const whole = { id: key, snapshot: tree, quote: '', messages: [{ text: draft.text, round }], isResolved: false };
    const renewed = [...placed.flatMap(({ thread }) => thread ?? []), ...(hasText(draft) ? [whole] : [])];
    const recipient = sessions.find(target.to);
    const conversation = recipient && conversationKey(recipient.conversation);
    // The answer is stored, so a failed write must not read as "not sent". The user is told, and it is tried again.
    await files
      .change(({ rounds, threads }) => ({
        rounds: [...rounds, { tree, base: base.commit, details, key, conversation }],
        threads: goneOnWith(threads, renewed),
      }))
      .catch(() => {});
    return answer;
  };

  /** Undefined if the checkout is no longer as the user read it. */
  private async detailsOf(checkout: Checkout, tree: string): Promise<string | undefined> {
    const snapshot = await this.parts.snapshots.take(checkout);
    return snapshot.tree === tree ? takeDetails(checkout, snapshot) : undefined;
  }
}
