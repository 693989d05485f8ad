// The ids by which an agent replies to comments. They are derived, so an answer that is sent again has the same ones.
import { createHash } from 'node:crypto';
import type { AnswerContent } from '@shared/page';

/** `key` is the one that the answer was sent under. `place` is the comment's thread in a review, and otherwise its index. */
export function commentId(key: string, place: string | number): string {
  const digest = createHash('sha256')
    .update(JSON.stringify([key, place]))
    .digest('hex');
  // The letter keeps a model from passing it back as a number.
  return `c${digest.slice(0, 7)}`;
}

/** Gives an id to each comment that has none yet. */
export function withCommentIds(content: AnswerContent, key: string): AnswerContent {
  const comments = content.comments.map(({ id, ...comment }, at) => ({ id: id ?? commentId(key, at), ...comment }));
  return { ...content, comments };
}
