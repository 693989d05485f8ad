import type { Checkout } from '../../git/checkout';
import { rehearse } from '../../git/merges';
import { asCommit } from '../../git/objects';
import { type Footing, mayConflict, type Work } from './task-work';

export interface Clash {
  /** One worktree against its base, or two against each other. `other` is the branch that each would conflict with. */
  sides: { root: string; other: string }[];
  files: string[];
  isMerging?: boolean;
}

/** Update drops a task's commits if all of them have landed, so only its uncommitted work could conflict with the tip. */
async function asUpdateSeesIt({ checkout, head }: Work, { base }: Footing, tip: string): Promise<string> {
  return base.isLanded && base.commit === head
    ? asCommit(checkout, `${tip}^{tree}`, [tip, head]).catch(() => tip)
    : tip;
}

/** Tries each worktree's merge with its base, and with the repository's other worktrees. */
export class Rehearsals {
  /** Why one of the last round's merges could not be tried. */
  failure: unknown;
  /** The conflicts of each pair of commits that the last round needed. */
  private rehearsed = new Map<string, string[]>();

  async clashesAmong(all: { work: Work; footing: Footing }[]): Promise<Clash[]> {
    const earlier = this.rehearsed;
    [this.rehearsed, this.failure] = [new Map(), undefined];
    const conflictsOf = async ({ look }: Checkout, ours: string, theirs: string): Promise<string[]> => {
      const key = `${ours} ${theirs}`;
      try {
        const files = earlier.get(key) ?? (await rehearse(look, ours, theirs)).conflicts;
        this.rehearsed.set(key, files);
        return files;
      } catch (error) {
        // The other merges can still be tried.
        this.failure ??= error;
        return [];
      }
    };
    const sideOf = ({ checkout }: Work, other: string): Clash['sides'][number] => ({ root: checkout.root, other });
    const unlanded = all.filter(
      ({ work, footing }) => work.merging || (footing.changes.length > 0 && !footing.isInBase),
    );
    const clashes: Clash[] = [];
    for (const [at, { work, footing }] of unlanded.entries()) {
      const { checkout, commit, merging } = work;
      if (merging?.files.length)
        clashes.push({ sides: [sideOf(work, merging.other)], files: merging.files, isMerging: true });
      for (const tip of merging?.files.length ? [] : footing.tips.filter(({ lacks }) => lacks > 0)) {
        const files = await conflictsOf(checkout, await asUpdateSeesIt(work, footing, tip.commit), commit);
        clashes.push({ sides: [sideOf(work, tip.name)], files });
        // A base that has diverged from its remote's has two tips, and is one base all the same.
        if (files.length > 0) break;
      }
      for (const other of unlanded.slice(at + 1)) {
        if (other.work.checkout.commonDir !== checkout.commonDir || !mayConflict(footing, other.footing)) continue;
        const sides = [sideOf(work, other.work.name), sideOf(other.work, work.name)];
        clashes.push({ sides, files: await conflictsOf(checkout, commit, other.work.commit) });
      }
    }
    return clashes.filter(({ files }) => files.length > 0);
  }
}
