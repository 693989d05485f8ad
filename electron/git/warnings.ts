import { describeConflict, nameFiles } from '@shared/task';
import type { Checkout } from './checkout';
import { overlookedEditsIn } from './index-entries';
import { pathOf } from './names';
import { mergeUnderWay } from './unfinished';

/** What is true of a checkout, whose snapshot is `tree`, and does not show in its list of changes. */
export async function warningsAbout(checkout: Checkout, tree: string): Promise<string[]> {
  const [merge, overlooked] = await Promise.all([mergeUnderWay(checkout, tree), overlookedEditsIn(checkout)]);
  const warnings: string[] = [];
  if (merge?.files.length)
    warnings.push(`${describeConflict({ ...merge, isMerging: true })} (${nameFiles(merge.files)}).`);
  else if (merge) warnings.push(`Merging ${merge.other}: no conflict is left, and the merge is yet to be committed.`);
  if (overlooked.length > 0)
    warnings.push(
      `The edits to ${nameFiles(overlooked.map(pathOf))} are not listed or committed, because git has been told to overlook them (--assume-unchanged or --skip-worktree).`,
    );
  return warnings;
}
