import type { Hunk } from '@shared/review';
import type { Checkout } from '../../git/checkout';
import { revertChanges } from '../../git/revert';
import type { Snapshots } from '../../git/snapshots';
import { listChanges } from '../../git/tree-diff';
import { TaskQueue } from '../../system/scheduling';
import type { Session } from '../sessions/session';
import type { SessionChanges } from './changes';
import type { ReviewFiles } from './review-files';

const UNDOS_KEPT = 20;

/** Part of the changes from one snapshot to another: a hunk of a file, a file, or with neither all of them. */
export interface Reverting {
  from: string;
  to: string;
  path?: string;
  hunk?: Hunk;
  /** What it is called while it can be undone. */
  label: string;
}

/** Takes changes back out of a session's checkout, and puts them in again. */
export class Reverts {
  private readonly queue = new TaskQueue();

  constructor(
    private readonly snapshots: Snapshots,
    private readonly reviews: ReviewFiles,
    private readonly changes: Pick<SessionChanges, 'checkoutOf'>,
  ) {}

  revert(session: Session, { from, to, path, hunk, label }: Reverting): Promise<void> {
    return this.inCheckout(session, async (checkout, snapshot) => {
      const changes = (await listChanges(checkout, { from, to })).filter(
        (change) => path === undefined || change.path === path,
      );
      const { reverts: earlier } = await this.reviews.of(session);
      let entry: (typeof earlier)[number] | undefined;
      const keep = (): Promise<void> =>
        this.reviews.change(session, () => ({ reverts: [...earlier, ...(entry ? [entry] : [])].slice(-UNDOS_KEPT) }));
      // On disk before a file is written, so that even a crash leaves the way back.
      const beforeWriting = async (before: string, written: string[]): Promise<void> => {
        entry = { root: checkout.root, label, before, paths: written };
        await keep();
      };
      await revertChanges(checkout, { changes, tree: to, hunk }, { snapshot, beforeWriting });
      if (!entry) throw new Error('That is as it was already, so there is nothing to revert.');
      entry = { ...entry, after: await snapshot() };
      await keep();
    });
  }

  undo(session: Session): Promise<void> {
    return this.inCheckout(session, async (checkout, snapshot) => {
      const last = (await this.reviews.of(session)).reverts.findLast(({ root }) => root === checkout.root);
      if (!last) throw new Error('There is no revert to undo.');
      const tree = last.after ?? (await snapshot());
      const changes = (await listChanges(checkout, { from: last.before, to: tree })).filter(
        ({ path, oldPath = path }) => last.paths.includes(path) || last.paths.includes(oldPath),
      );
      await revertChanges(checkout, { changes, tree }, { snapshot });
      await this.reviews.change(session, ({ reverts }) => ({ reverts: reverts.filter((each) => each !== last) }));
    });
  }

  /** The user has put away the offer to undo. */
  forget(session: Session): Promise<void> {
    return this.reviews.change(session, () => ({ reverts: [] }));
  }

  private inCheckout(
    session: Session,
    work: (checkout: Checkout, snapshot: () => Promise<string>) => Promise<void>,
  ): Promise<void> {
    return this.queue.run(async () => {
      const checkout = await this.changes.checkoutOf(session);
      await work(checkout, async () => (await this.snapshots.take(checkout)).tree);
    });
  }
}
