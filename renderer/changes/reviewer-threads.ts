// What the user does with reviewers' threads in Changes. Each way out, to the forge or to the draft, starts at a button.
import { commentsOn } from '@shared/answering';
import { messageOf } from '@shared/errors';
import type { Diff } from '@shared/review';
import type { PlacedThread, ReviewerMessage, ReviewersView } from '@shared/reviewers';
import { z } from 'zod';
import type { AnswerController } from '../answering/answer-controller';
import { reuse, useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { keepText, keptValue } from '../base/kept-text';
import { outcomesAt } from '../base/outcomes';
import { inPlainSight } from '../ui/plain-sight';
import type { OfChanges, ReviewState, TypedReply } from './review-state';

const Replies = z.record(z.string(), z.object({ key: z.string(), text: z.string() }));

type Controller = AnswerController<OfChanges> & { checkout: string; look(): Promise<void> };

function storageKeyOf(checkout: string): string {
  return `reviewer-replies ${checkout}`;
}

export function keptReplies(checkout: string): Record<string, TypedReply> {
  return keptValue(storageKeyOf(checkout), Replies) ?? {};
}

function withReply(replies: OfChanges['replies'], id: string, reply: TypedReply | undefined): OfChanges['replies'] {
  const { [id]: _before, ...others } = replies;
  return reply ? { ...replies, [id]: reply } : others;
}

/** Other people's text as it is drawn, and as it goes into the draft. A forge's own form ends each line with CR LF. */
export function shownText(text: string): string {
  return inPlainSight(text.replaceAll('\r\n', '\n').trim());
}

export function isInDraft(
  { draft }: ReviewState,
  { anchor }: PlacedThread,
  { author, text }: ReviewerMessage,
): boolean {
  return commentsOn(draft, 'changes').some(
    (each) =>
      each.by === inPlainSight(author) &&
      each.file === anchor.file &&
      each.line === anchor.line &&
      each.text === shownText(text),
  );
}

export class ReviewerThreads {
  constructor(private readonly controller: Controller) {}

  /** Gives the threads as they stand in `diff`. It never rejects: the changes are shown whatever becomes of these. */
  async read(diff: Diff | undefined, tree: string): Promise<ReviewersView | undefined> {
    const { checkout: dir, state } = this.controller;
    const old = state.onForge;
    const { pullRequest } = outcomesAt(useApp.getState(), dir);
    if (!diff || !pullRequest) return undefined;
    try {
      const view = await request('reviewers.read', { dir, from: diff.from, to: diff.to, tree, known: old?.key });
      if (!view || view.key !== old?.key) return view;
      const trouble = reuse(old.trouble, view.trouble);
      return trouble === old.trouble ? old : { ...old, trouble };
    } catch (error) {
      return reuse(old, {
        number: pullRequest.number,
        url: pullRequest.url,
        key: '',
        trouble: { message: messageOf(error) },
      });
    }
  }

  /** A failure is shown by the look that follows. */
  async refresh(): Promise<void> {
    await request('reviewers.refresh', { dir: this.controller.checkout }).catch(() => {});
    await this.controller.look();
  }

  unfold(id: string): void {
    const { unfolded } = this.controller.state;
    if (!unfolded.includes(id)) this.controller.set({ unfolded: [...unfolded, id] });
  }

  addToReview(thread: PlacedThread, message: ReviewerMessage): void {
    const { controller } = this;
    const { changes } = controller.state;
    if (!changes || isInDraft(controller.state, thread, message)) return;
    const id = controller.addComment(
      { on: 'changes', ...thread.anchor, by: inPlainSight(message.author) },
      shownText(message.text),
    );
    // Its own line numbers are those of the reviewer's commit, so it stands by the thread until the core has placed it.
    if (thread.position)
      controller.set({ changes: { ...changes, positions: { ...changes.positions, [id]: thread.position } } });
  }

  /** Opens the reply's box if it is closed, and gives it the keyboard. */
  type(id: string, text: string = this.controller.state.replies[id]?.text ?? ''): void {
    this.keep(id, { key: this.controller.state.replies[id]?.key ?? crypto.randomUUID(), text });
    this.controller.set({ replying: id });
  }

  /** For a key that was pressed while the reply's box was scrolled away. */
  typeKey(id: string, key: string): void {
    const { replies, posts } = this.controller.state;
    if ([...key].length === 1 && !posts[id]?.isUnderWay) this.type(id, (replies[id]?.text ?? '') + key);
  }

  discard(id: string): void {
    const { posts, replying } = this.controller.state;
    this.keep(id, undefined);
    this.controller.set({ posts: { ...posts, [id]: undefined }, replying: replying === id ? undefined : replying });
  }

  async post(threadId: string): Promise<void> {
    const reply = this.controller.state.replies[threadId];
    if (!reply?.text.trim()) return;
    await this.tell(threadId, 'Not known to be posted.', async (where) => {
      await request('reviewers.reply', { ...where, ...reply });
      // Changes may have been closed and opened again meanwhile, and more typed there.
      if ((keptReplies(where.dir)[threadId] ?? reply).text === reply.text) this.discard(threadId);
    });
  }

  resolve({ id, messages }: PlacedThread, isResolved: boolean): Promise<void> {
    return this.tell(id, isResolved ? 'Not resolved.' : 'Not reopened.', async (where) => {
      await request('reviewers.resolve', { ...where, isResolved, shown: messages });
      this.controller.set({ unfolded: this.controller.state.unfolded.filter((each) => each !== id) });
    });
  }

  /** One thing at a time for each thread. `lead` goes before the cause of a failure. */
  private async tell(
    threadId: string,
    lead: string,
    send: (where: { dir: string; url: string; threadId: string }) => Promise<void>,
  ): Promise<void> {
    const { controller } = this;
    const { onForge, posts } = controller.state;
    if (!onForge || posts[threadId]?.isUnderWay) return;
    controller.set({ posts: { ...posts, [threadId]: { isUnderWay: true } } });
    const failure = await send({ dir: controller.checkout, url: onForge.url, threadId }).then(
      () => undefined,
      (error: unknown) => `${lead} ${messageOf(error)}`,
    );
    await controller.look();
    controller.set({ posts: { ...controller.state.posts, [threadId]: { failure } } });
  }

  /** A box with nothing in it is not stored. */
  private keep(id: string, reply: TypedReply | undefined): void {
    const { checkout, state, set } = this.controller;
    set({ replies: withReply(state.replies, id, reply) });
    const stored = withReply(keptReplies(checkout), id, reply?.text ? reply : undefined);
    keepText(storageKeyOf(checkout), Object.keys(stored).length > 0 ? JSON.stringify(stored) : null);
  }
}
