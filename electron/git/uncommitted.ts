import type { Checkout } from './checkout';
import type { Change } from './listing';
import type { Snapshot } from './snapshots';
import { submoduleOf } from './submodules';
import { listChanges } from './tree-diff';

/** What a commit here would hold, counted as Changes counts it, and the edits inside submodules that it would leave out. */
export async function uncommittedIn(
  checkout: Checkout,
  { tree, outerTree }: Snapshot,
  head: string | undefined,
): Promise<{ files: Change[]; inSubmodules: Change[] }> {
  const [outer, inSubmodules] = await Promise.all([
    listChanges(checkout, { from: head ?? checkout.emptyTree, to: outerTree }),
    tree === outerTree ? [] : listChanges(checkout, { from: outerTree, to: tree }),
  ]);
  return { files: outer.filter(({ name }) => !submoduleOf(checkout.submodules, name)), inSubmodules };
}
