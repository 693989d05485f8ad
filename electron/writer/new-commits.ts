// Has git work out a merge, or make the commits of a merge or a rebase, without moving a branch.
import type { Checkout } from '../git/checkout';
import { isPartialClone } from '../git/listing';
import { type Rehearsal, rehearse } from '../git/merges';
import { pathOf } from '../git/names';
import { type Act, gitFor } from './acts';
import { inScratch, type ScratchOrder } from './own-worktree';
import type { Tools } from './tools';

/** As the real merge will be, with the user's merge drivers. With `isForUse`, the tree is made in the repository. */
export async function rehearseInEarnest(
  checkout: Checkout,
  ours: string,
  theirs: string,
  { isForUse = false } = {},
): Promise<Rehearsal> {
  const { GIT_OBJECT_DIRECTORY = '', GIT_ALTERNATE_OBJECT_DIRECTORIES = '' } = checkout.look.env;
  const git = await gitFor(checkout);
  // What a partial clone fetches on the way belongs in the repository.
  const inStore = { GIT_OBJECT_DIRECTORY, GIT_ALTERNATE_OBJECT_DIRECTORIES };
  return rehearse(isForUse || isPartialClone(checkout) ? git : git.withVariables(inStore), ours, theirs);
}

type Order = Omit<ScratchOrder, 'command'>;

/** Gives the merge's commit, unless git or a hook refused. */
export function makeMerge(
  tools: Tools,
  act: Act,
  checkout: Checkout,
  order: Order & { message: string },
): Promise<string | undefined> {
  return inScratch(tools, act, checkout, { ...order, command: 'merge' }, async ({ git, run }) =>
    (await run(['merge', '--no-ff', '--no-edit', '-m', order.message, order.onto]))
      ? git.text(['rev-parse', 'HEAD'])
      : undefined,
  );
}

export async function hasMerges({ look }: Checkout, onto: string, commit: string): Promise<boolean> {
  return (await look.text(['rev-list', '--merges', '--max-count=1', commit, `^${onto}`])) !== '';
}

export type Replay =
  | { outcome: 'made'; commit: string; tree: string }
  /** `culprit` names the commit, as in: 1a2b3c4 “Add the tax”. */
  | { outcome: 'conflict'; culprit: string; files: string[] }
  /** Git replays no merge commit, and one of them has changes of its own. */
  | { outcome: 'incomplete' }
  | { outcome: 'refused' };

/** Replays on `onto` the commits that it lacks. `rehearsal` is of merging the two. */
export async function replay(
  tools: Tools,
  act: Act,
  checkout: Checkout,
  order: Order & { rehearsal: Rehearsal; keepsMerges?: boolean },
): Promise<Replay> {
  const { commit: tip, onto, rehearsal, keepsMerges } = order;
  const plainly = ['--merge', '--no-autosquash', '--no-fork-point', ...(keepsMerges ? ['--rebase-merges'] : [])];
  const replayed = await inScratch(
    tools,
    act,
    checkout,
    { ...order, command: 'rebase' },
    async ({ git, run }): Promise<Replay | undefined> => {
      if (await run(['rebase', '--quiet', ...plainly, onto])) {
        const [commit = '', tree = ''] = await git.lines(['rev-parse', 'HEAD', 'HEAD^{tree}']);
        const isAsMerged = tree === rehearsal.tree;
        return isAsMerged || !(await hasMerges(checkout, onto, tip))
          ? { outcome: 'made', commit, tree }
          : { outcome: 'incomplete' };
      }
      const entries = await git.fields(['ls-files', '--unmerged', '-z']);
      if (entries.length === 0 || act.isStopped) return undefined;
      const files = [...new Set(entries.map((entry) => pathOf(entry.slice(entry.indexOf('\t') + 1))))];
      const culprit = await git.ask(['log', '-1', '--no-show-signature', '--format=%h “%s”', 'REBASE_HEAD', '--']);
      return { outcome: 'conflict', culprit: culprit ?? 'a merge', files };
    },
  );
  return replayed ?? { outcome: 'refused' };
}
