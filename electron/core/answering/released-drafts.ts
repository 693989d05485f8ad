// Recto 0.2.0 stored a draft's comments with no `on`, and most of them with no id.
import { Comment, Draft } from '@shared/answering';
import { z } from 'zod';

const Loose = z.array(z.record(z.string(), z.unknown()));

/** `on` is the kind of target that the comments were written on. `prefix` tells the ids that it makes from another list's. */
export function storedComments(on: Comment['on'], prefix = 'earlier'): z.ZodType<Comment[]> {
  const withKinds = (comments: z.infer<typeof Loose>): unknown[] =>
    comments.map((comment, at) => ({
      id: `${prefix}-${at}`,
      on: comment.image && !comment.url ? 'image' : on,
      ...comment,
    }));
  return Loose.transform(withKinds).pipe(z.array(Comment));
}

export function storedDraft(on: Comment['on'], prefix?: string): z.ZodType<Draft> {
  return Draft.extend({ comments: storedComments(on, prefix).default([]) });
}
