// How an agent's replies find their way into a review's threads.
import type { Thread } from '@shared/review';
import { commentId } from '../answering/comment-ids';
import type { CheckoutState } from '../checkouts/checkout-state';

/** One of the user's messages in a review. */
export interface ThreadPlace {
  threadId: string;
  round: number;
}

export interface ThreadReply extends ThreadPlace {
  text: string;
  by: string;
}

/** By the id that the agent was given. A follow-up has an id of its own, and its thread's `threadId`. */
export function placesByCommentId({
  threads,
  rounds,
}: Pick<CheckoutState, 'threads' | 'rounds'>): Map<string, ThreadPlace> {
  const places = new Map<string, ThreadPlace>();
  for (const { id: threadId, messages } of threads)
    for (const { round, isReply } of messages) {
      const key = rounds[round - 1]?.key;
      if (key && !isReply) places.set(commentId(key, threadId), { threadId, round });
    }
  return places;
}

/** A reply that is there already is not added again. No thread is resolved or reopened. */
export function withReplies(threads: Thread[], replies: ThreadReply[]): Thread[] {
  const byThread = Map.groupBy(replies, ({ threadId }) => threadId);
  return threads.map((thread) => {
    const messages = [...thread.messages];
    for (const { text, round, by } of byThread.get(thread.id) ?? [])
      if (!messages.some((each) => each.isReply && each.round === round && each.by === by && each.text === text))
        messages.push({ text, round, by, isReply: true });
    return { ...thread, messages };
  });
}
