import {
  type CommitOrder,
  type Landed,
  type Landing,
  type MergeOrder,
  notLanded,
  type PushOrder,
  type StepMark,
} from '@shared/landing';
import type { ChangedFile } from '@shared/review';
import { nameFiles } from '@shared/task';
import type { Base } from '../../git/base';
import { branchOf, type Checkout, commitsNamed, headsOf, isLinked } from '../../git/checkout';
import { findGh, remoteFor } from '../../git/remotes';
import { despiteDamage, type Snapshots } from '../../git/snapshots';
import { uncommittedIn } from '../../git/uncommitted';
import { warningsAbout } from '../../git/warnings';
import type { Writer } from '../../writer/writer';
import type { TaskRecords } from './task-records';

const UNKNOWN_STEP =
  'The connection was lost, and the host has no record of this step. See above for how the checkout stands.';

interface Parts {
  snapshots: Snapshots;
  writer: Writer;
  records: TaskRecords;
  baseOf(checkout: Checkout): Promise<Base>;
  onLanded(): void;
}

function describeFile({ path, oldPath, status }: ChangedFile): string {
  return { added: `${path} (new)`, deleted: `${path} (deleted)`, renamed: `${oldPath} → ${path}`, modified: path }[
    status
  ];
}

/** Commits, merges and pushes a checkout's work, at the user's click. */
export class Landings {
  /** Kept for a computer whose link was cut before the reply. */
  private readonly lastSteps = new Map<string, { stepId?: string; ended: Promise<Landed> }>();

  constructor(private readonly parts: Parts) {}

  describe(dir: string): Promise<Landing> {
    return despiteDamage(async () => this.landingIn(await this.checkoutOf(dir)));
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

  private async take(
    dir: string,
    { stepId, isRecall }: StepMark,
    act: (checkout: Checkout) => Promise<Landed>,
  ): Promise<Landed> {
    if (isRecall) {
      const last = this.lastSteps.get(dir);
      return last && last.stepId === stepId ? last.ended.catch(notLanded) : notLanded(UNKNOWN_STEP);
    }
    const ended = this.checkoutOf(dir).then(act).finally(this.parts.onLanded);
    this.lastSteps.set(dir, { stepId, ended });
    return ended;
  }

  private checkoutOf(dir: string): Promise<Checkout> {
    return this.parts.writer.open(dir);
  }

  private async landingIn(checkout: Checkout): Promise<Landing> {
    const { snapshots, records, baseOf } = this.parts;
    const { root, look } = checkout;
    const [snapshot, heads, branch, { name, isOwn, gone }, gh] = await Promise.all([
      snapshots.take(checkout),
      headsOf(checkout),
      branchOf(checkout),
      baseOf(checkout),
      findGh(checkout),
    ]);
    const [commit] = heads;
    const [{ files, inSubmodules }, warnings, [baseCommit], remote] = await Promise.all([
      uncommittedIn(checkout, snapshot, commit),
      warningsAbout(checkout, snapshot.tree),
      // What stands in for a base that has gone will do for reading, but not for merging into.
      isOwn || gone ? [] : commitsNamed(checkout, [`refs/heads/${name}`]),
      branch && remoteFor(checkout, branch),
    ]);
    if (gone) warnings.push(`Its base, ${gone}, is gone. To merge it, choose another base in Changes.`);
    if (inSubmodules.length > 0) {
      const paths = nameFiles(inSubmodules.map(({ path }) => path));
      warnings.push(`The edits to ${paths} are not committed in their submodule, and a commit here leaves them out.`);
    }
    return {
      root,
      tree: snapshot.outerTree,
      branch,
      base: baseCommit && name,
      commit,
      baseCommit,
      isMerging: heads.length > 1,
      uncommitted: files.map(describeFile),
      warnings,
      commits: baseCommit && commit ? Number(await look.text(['rev-list', '--count', `${baseCommit}..${commit}`])) : 0,
      remote,
      hasGh: Boolean(gh),
      isWorktree: isLinked(checkout),
      prompt: records.at(root)?.prompt,
    };
  }
}
