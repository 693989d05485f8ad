import type { Landed, Landing } from '@shared/task';
import type { Base } from '../../git/base';
import { branchOf, type Checkout, commitsNamed, isLinked } from '../../git/checkout';
import { commitAll, findGh, mergeIntoBase, pushForReview, remoteFor } from '../../git/landing';
import type { Snapshots } from '../../git/snapshots';
import { statusOf } from '../../git/worktrees';
import type { Environment } from '../../system/processes/environment';
import { TaskQueue } from '../../system/scheduling';
import type { Session } from '../sessions/session';
import { workingDirOf } from '../sessions/session-record';
import type { TaskRecords } from './task-records';

interface Parts {
  snapshots: Snapshots;
  records: TaskRecords;
  environmentIn(dir: string): Promise<Environment>;
  baseOf(session: Session, checkout: Checkout): Promise<Base>;
  onLanded(): void;
}

/** Commits, merges and pushes a session's work, at the user's click. */
export class Landings {
  private readonly queue = new TaskQueue();

  constructor(private readonly parts: Parts) {}

  async describe(session: Session): Promise<Landing> {
    const { snapshots, records } = this.parts;
    const checkout = await this.checkoutOf(session);
    const [{ tree }, { uncommitted }, { branch, base }, gh] = await Promise.all([
      snapshots.take(checkout),
      statusOf(checkout),
      this.branchesOf(session, checkout),
      findGh(checkout),
    ]);
    const { root, look } = checkout;
    const commits = base ? Number(await look.text(['rev-list', '--count', `refs/heads/${base}..HEAD`])) : 0;
    const remote = branch && (await remoteFor(checkout, branch));
    const prompt = records.at(root)?.prompt;
    return {
      root,
      tree,
      branch,
      base,
      uncommitted,
      commits,
      remote,
      hasGh: Boolean(gh),
      isWorktree: isLinked(checkout),
      prompt,
    };
  }

  /** `tree` is the working tree that the user was told of. */
  commit(session: Session, tree: string, message: string): Promise<Landed> {
    return this.land(session, async (checkout) => {
      if (!message.trim()) throw new Error('A commit needs a message.');
      if ((await this.parts.snapshots.take(checkout)).tree === tree) return commitAll(checkout, message);
      return {
        isDone: false,
        summary: 'The files have changed since this opened, so nothing was committed. Check the list again.',
        output: '',
      };
    });
  }

  merge(session: Session): Promise<Landed> {
    return this.land(session, async (checkout) => {
      const { branch, base } = await this.branchesOf(session, checkout);
      if (!branch || !base)
        throw new Error('Merging needs this checkout to be on a branch, and its base to be another.');
      return mergeIntoBase(checkout, branch, base);
    });
  }

  push(session: Session): Promise<Landed> {
    return this.land(session, async (checkout) => {
      const { branch, base } = await this.branchesOf(session, checkout);
      if (!branch) throw new Error('This checkout is on no branch.');
      return pushForReview(checkout, branch, base);
    });
  }

  /** One at a time: the second of two merges into one base must see the first. */
  private land(session: Session, step: (checkout: Checkout) => Promise<Landed>): Promise<Landed> {
    return this.queue.run(async () => step(await this.checkoutOf(session))).finally(this.parts.onLanded);
  }

  /** With the variables of the user's own terminal in that folder, which their hooks may need. */
  private async checkoutOf({ record }: Session): Promise<Checkout> {
    const dir = workingDirOf(record);
    return this.parts.snapshots.open(dir, await this.parts.environmentIn(dir));
  }

  private async branchesOf(session: Session, checkout: Checkout): Promise<{ branch?: string; base?: string }> {
    const [branch, { name, isOwn }] = await Promise.all([branchOf(checkout), this.parts.baseOf(session, checkout)]);
    const [isBranch] = await commitsNamed(checkout, [`refs/heads/${name}`]);
    return { branch, base: isBranch && !isOwn ? name : undefined };
  }
}
