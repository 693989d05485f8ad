// The copy of one checkout's threads, and the replies and resolutions that go back to the forge.
import { join } from 'node:path';
import type { RequestInput } from '@shared/contract';
import { messageOf, Refusal } from '@shared/errors';
import type { PullRequestView } from '@shared/pull-request';
import { type ReviewerMessage, type ReviewersView, ReviewerThread } from '@shared/reviewers';
import { z } from 'zod';
import type { Forge } from '../../forge/forge';
import { StoredFile } from '../../system/files/stored-file';
import { TaskQueue } from '../../system/scheduling';

const POSTS_KEPT = 50;

/** It is stored before the forge is asked, so that after any failure or crash a second try can look for the first. */
const Post = z.object({
  key: z.string(),
  text: z.string(),
  /** The ids of the messages that had this text before. */
  earlier: z.array(z.string()),
  isPosted: z.boolean(),
});
type Post = z.infer<typeof Post>;

const Stored = z.object({
  /** `url` and `activity` are the pull request's, from just before the threads were read. */
  copy: z
    .object({ url: z.string(), activity: z.string(), readAt: z.string(), threads: z.array(ReviewerThread) })
    .optional(),
  posts: z.array(Post).default([]),
});
type Stored = z.infer<typeof Stored>;

/** A forge may trim a text, or change its line ends. */
function isSameText(one: string, other: string): boolean {
  return one.replaceAll('\r', '').trim() === other.replaceAll('\r', '').trim();
}

/** A reply to a comment on the whole may be listed as another such comment. */
function messagesAround(threads: ReviewerThread[], threadId: string): ReviewerMessage[] {
  const own = threads.find(({ id }) => id === threadId);
  return (own?.file ? [own] : threads.filter(({ file }) => !file)).flatMap(({ messages }) => messages);
}

export class KeptThreads {
  /** The forge is asked one thing at a time, so that no reading overtakes a later one. */
  private readonly queue = new TaskQueue();
  private isReading = false;
  /** `lookedAt` is the pull request's. */
  private failure: { message: string; lookedAt: string } | undefined;

  private constructor(
    private readonly file: StoredFile<Stored>,
    private readonly forge: () => Promise<Forge>,
  ) {}

  static async open(
    folder: string,
    forge: () => Promise<Forge>,
    warn: (message: string) => void,
  ): Promise<KeptThreads> {
    return new KeptThreads(
      await StoredFile.open(join(folder, 'reviewers.json'), { version: 1, schema: Stored }, warn),
      forge,
    );
  }

  copyOf({ url }: PullRequestView): Stored['copy'] {
    const { copy } = this.file.value;
    return copy?.url === url ? copy : undefined;
  }

  troubleWith(pullRequest: PullRequestView): ReviewersView['trouble'] {
    const { trouble, lookedAt, activity } = pullRequest;
    const [message, copy] = [this.failure?.message ?? trouble, this.copyOf(pullRequest)];
    const asOf = copy?.activity === activity && copy.readAt < lookedAt ? lookedAt : copy?.readAt;
    return message ? { message, asOf } : undefined;
  }

  /** After a failure it waits until the forge has told of the pull request again, and so backs off as those looks do. */
  readIfDue(pullRequest: PullRequestView): void {
    const { trouble, lookedAt, activity } = pullRequest;
    const isDue = this.failure ? this.failure.lookedAt !== lookedAt : this.copyOf(pullRequest)?.activity !== activity;
    if (!isDue || trouble || this.isReading) return;
    this.isReading = true;
    // The failure is kept, and shown.
    void this.refresh(pullRequest)
      .catch(() => {})
      .finally(() => {
        this.isReading = false;
      });
  }

  async refresh(pullRequest: PullRequestView): Promise<void> {
    await this.queue.run(() => this.read(pullRequest));
  }

  reply(pullRequest: PullRequestView, { threadId, key, text }: RequestInput<'reviewers.reply'>): Promise<void> {
    return this.queue.run(async () => {
      const tried = this.file.value.posts.find((post) => post.key === key && post.text === text);
      if (tried?.isPosted) return;
      const threads = await this.read(pullRequest);
      const same = messagesAround(threads, threadId).flatMap((each) => (isSameText(each.text, text) ? each.id : []));
      const post = { key, text, earlier: tried?.earlier ?? same, isPosted: false };
      if (same.every((id) => post.earlier.includes(id))) {
        this.threadIn(threads, threadId);
        await this.keep(post);
        await (await this.forge()).reply(pullRequest.number, threadId, text);
      }
      // It is on the forge now, so nothing that follows may read as "not posted".
      await this.keep({ ...post, isPosted: true }).catch(() => {});
      await this.read(pullRequest).catch(() => {});
    });
  }

  resolve(
    pullRequest: PullRequestView,
    { threadId, isResolved, shown }: RequestInput<'reviewers.resolve'>,
  ): Promise<void> {
    return this.queue.run(async () => {
      const threads = await this.read(pullRequest);
      const thread = this.threadIn(threads, threadId);
      if (thread.isResolved === isResolved) return;
      const isAsShown =
        thread.messages.length === shown.length &&
        thread.messages.every(({ id, text }, at) => id === shown[at]?.id && text === shown[at].text);
      if (isResolved && !isAsShown) throw new Refusal('This thread has changed since it was shown. Read it again.');
      await (await this.forge()).resolve(pullRequest.number, threadId, isResolved);
      await this.store(
        pullRequest,
        threads.map((each) => (each === thread ? { ...each, isResolved } : each)),
      );
    });
  }

  private threadIn(threads: ReviewerThread[], threadId: string): ReviewerThread {
    const thread = threads.find(({ id }) => id === threadId);
    if (!thread) throw new Refusal('This thread is no longer on the pull request.');
    return thread;
  }

  private async read(pullRequest: PullRequestView): Promise<ReviewerThread[]> {
    try {
      const threads = z.array(ReviewerThread).parse(await (await this.forge()).threads(pullRequest.number));
      this.failure = undefined;
      await this.store(pullRequest, threads);
      return threads;
    } catch (error) {
      this.failure = { message: messageOf(error), lookedAt: pullRequest.lookedAt };
      throw error;
    }
  }

  private store({ url, activity }: PullRequestView, threads: ReviewerThread[]): Promise<void> {
    this.file.value = { ...this.file.value, copy: { url, activity, readAt: new Date().toISOString(), threads } };
    return this.file.saveOrWarn();
  }

  private keep(post: Post): Promise<void> {
    const others = this.file.value.posts.filter(({ key, text }) => key !== post.key || text !== post.text);
    this.file.value = { ...this.file.value, posts: [...others, post].slice(-POSTS_KEPT) };
    return this.file.save();
  }
}
