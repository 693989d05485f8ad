import { conversationKey } from '@shared/page';
import { ObjectId, ReviewComment, ReviewDraft, Thread } from '@shared/review';
import { z } from 'zod';
import { Outset } from '../../git/own-work';
import { readStoredFolder, writeStored } from '../../system/files/stored-file';
import type { Home } from '../../system/home/home';
import { coalesce } from '../../system/scheduling';
import type { Session } from '../sessions/session';

const Turn = z.object({
  number: z.int(),
  root: z.string(),
  startedAt: z.string(),
  isUnderWay: z.boolean(),
  start: ObjectId.optional(),
  end: ObjectId.optional(),
  /** Once the turn has ended, `start` leaves out what was not its own work, and only `details` is still of use. */
  outset: Outset.optional(),
  /** Commits came in from the base during it, and are left out. */
  hasBrought: z.boolean().optional(),
  /** Why it has no `start`, as the end of a sentence. */
  lack: z.string().optional(),
  /** Recto was not running when it ended. */
  isLate: z.boolean().optional(),
  /** The titles of the other sessions that ran in the checkout. */
  sharedWith: z.array(z.string()),
});
export type Turn = z.infer<typeof Turn>;

/** One session's review, across all its conversations. */
const Review = z.looseObject({
  /** By which a tab that resumes this conversation finds it. */
  conversation: z.string().optional(),
  savedAt: z.number().default(0),
  /** The user's choice. */
  base: z.string().optional(),
  turns: z.array(Turn).default([]),
  /** The launch and the agent's own count of turns, as last seen. */
  progress: z.tuple([z.int(), z.int()]).optional(),
  /** Each is the snapshot that the user read, and the commit that it was based on. */
  rounds: z
    .array(z.object({ root: z.string(), tree: ObjectId, base: ObjectId, details: ObjectId.optional() }))
    .default([]),
  threads: z.array(Thread).default([]),
  findings: z.array(ReviewComment).default([]),
  viewed: z.array(z.string()).default([]),
  draft: ReviewDraft.prefault({}),
  /** Written by Recto 0.2.0. They move to the writer's journal at the first start. */
  reverts: z
    .array(
      z.object({
        root: z.string(),
        label: z.string(),
        before: ObjectId,
        after: ObjectId.optional(),
        paths: z.array(z.string()),
      }),
    )
    .optional(),
  /** This session gives a second opinion on another's changes. `taken` is its last reply that was read. */
  opinion: z.object({ sessionId: z.string(), taken: z.string().optional() }).optional(),
});
export type Review = z.infer<typeof Review>;

const FORMAT = { version: 1, schema: Review };

/** What goes with the work when another session takes it up. */
export function handedOver({ base, rounds, threads, viewed }: Review): Partial<Review> {
  return structuredClone({ base, rounds, threads, viewed });
}

/** Each session's review. It is the only writer of `reviews/`. */
export class ReviewFiles {
  private loading: Promise<{ values: Map<string, Review>; newer: Set<string> }> | undefined;
  private readonly writers = new Map<string, () => Promise<void>>();

  constructor(
    private readonly home: Home,
    private readonly warn: (message: string) => void,
    private readonly isOpen: (sessionId: string) => boolean,
  ) {}

  /** By the session's id. */
  async all(): Promise<Map<string, Review>> {
    return (await this.load()).values;
  }

  async of({ id, conversation }: Pick<Session, 'id' | 'conversation'>): Promise<Review> {
    const all = await this.all();
    const own = all.get(id);
    if (own) return own;
    const [, earlier] =
      [...all]
        .filter(([other, review]) => review.conversation === conversationKey(conversation) && !this.isOpen(other))
        .sort(([, a], [, b]) => b.savedAt - a.savedAt)[0] ?? [];
    const review = Review.parse(earlier ? { ...structuredClone(earlier), progress: undefined } : {});
    if (earlier) all.set(id, review);
    return review;
  }

  /** Resolves once the change is on disk. `change` is given the review as it is by then. */
  async change(
    session: Pick<Session, 'id' | 'conversation'>,
    change: (review: Review) => Partial<Review>,
  ): Promise<void> {
    const known = await this.of(session);
    await this.changeStored(session.id, (review = known) => ({
      ...review,
      ...change(review),
      conversation: conversationKey(session.conversation),
      savedAt: Date.now(),
    }));
  }

  /** For a review whose session may have been closed. */
  forgetReverts(id: string): Promise<void> {
    return this.changeStored(id, (review) => Review.parse({ ...review, reverts: undefined }));
  }

  private async changeStored(id: string, change: (review: Review | undefined) => Review): Promise<void> {
    const { values, newer } = await this.load();
    const path = this.home.path('reviews', `${id}.json`);
    if (newer.has(id)) throw new Error(`${path} is from a newer Recto, and is left untouched.`);
    const review = change(values.get(id));
    values.set(id, review);
    const write = this.writers.get(id) ?? coalesce(() => writeStored(path, FORMAT, values.get(id) ?? review));
    this.writers.set(id, write);
    await write();
  }

  private load(): NonNullable<ReviewFiles['loading']> {
    this.loading ??= readStoredFolder(this.home.path('reviews'), FORMAT, this.warn).catch((error: unknown) => {
      this.loading = undefined;
      throw error;
    });
    return this.loading;
  }
}
