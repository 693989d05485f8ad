import {
  type CommitOrder,
  type Landed,
  type Landing,
  type MergeMethod,
  type MergeOrder,
  notLanded,
  type PushOrder,
  type StepMark,
} from '@shared/landing';
import { type Checkout, headsOf } from '../../git/checkout';
import { repositoryOf } from '../../git/git-folder';
import { despiteDamage } from '../../git/snapshots';
import { uncommittedIn } from '../../git/uncommitted';
import { logError } from '../../system/files/log';
import type { Writer } from '../../writer/writer';
import { type LandingSources, readLanding } from './read-landing';

const UNKNOWN_STEP =
  'The connection was lost, and the host has no record of this step. See above for how the checkout stands.';

interface Parts extends LandingSources {
  writer: Writer;
  onLanded(): void;
}

/** Commits, merges and pushes a checkout's work, at the user's click. */
export class Landings {
  /** Kept for a computer whose link was cut before the reply. */
  private readonly lastSteps = new Map<string, { stepId?: string; ended: Promise<Landed> }>();

  constructor(private readonly parts: Parts) {}

  describe(dir: string): Promise<Landing> {
    return despiteDamage(async () => readLanding(this.parts, await this.checkoutOf(dir)));
  }

  async chooseMethod(dir: string, mergeMethod: MergeMethod): Promise<void> {
    await this.parts.repositories.change(repositoryOf(await this.parts.snapshots.open(dir)), { mergeMethod });
  }

  commit(dir: string, order: CommitOrder): Promise<Landed> {
    return this.take(dir, order, (checkout) => {
      if (!order.message.trim()) throw new Error('A commit needs a message.');
      return this.parts.writer.commit(checkout, order);
    });
  }

  merge(dir: string, order: MergeOrder): Promise<Landed> {
    return this.take(dir, order, (checkout) => this.parts.writer.merge(checkout, order));
  }

  push(dir: string, order: PushOrder): Promise<Landed> {
    return this.take(dir, order, (checkout) => this.parts.writer.push(checkout, order));
  }

  /** Carries one click's step out, and keeps how it ended. */
  async take(
    dir: string,
    { stepId, isRecall, leftOut }: StepMark & { leftOut?: string[] },
    act: (checkout: Checkout) => Promise<Landed>,
  ): Promise<Landed> {
    if (isRecall) {
      const last = this.lastSteps.get(dir);
      return last && last.stepId === stepId ? last.ended.catch(notLanded) : notLanded(UNKNOWN_STEP);
    }
    const carryOut = async (checkout: Checkout): Promise<Landed> => {
      const landed = await act(checkout);
      if (landed.isDone && leftOut?.length) await this.noteKeptBack(checkout, leftOut).catch(logError);
      return landed;
    };
    const ended = this.checkoutOf(dir).then(carryOut).finally(this.parts.onLanded);
    this.lastSteps.set(dir, { stepId, ended });
    return ended;
  }

  /** An edit that was made to another file during the step is no file that the user left out. */
  private async noteKeptBack(checkout: Checkout, leftOut: string[]): Promise<void> {
    const { records, snapshots } = this.parts;
    const task = records.withTop(checkout.root);
    if (!task) return;
    const [snapshot, [head]] = await Promise.all([snapshots.take(checkout), headsOf(checkout)]);
    const { files } = await uncommittedIn(checkout, snapshot, head);
    const chosen = new Set(leftOut);
    if (files.every(({ path }) => chosen.has(path))) await records.change(task, { keptBack: snapshot.tree });
  }

  private checkoutOf(dir: string): Promise<Checkout> {
    return this.parts.writer.open(dir);
  }
}
