// A squash is committed where its base is checked out, so that the user's hooks find their tools and the right files.
import { type Checkout, commitsNamed } from '../git/checkout';
import type { Git } from '../git/git';
import { type Act, gitFor } from './acts';
import type { Entry } from './journal';

/** Stages the entry's tree, takes the base forward to the squash's parent, and commits. `git` has the base. */
export async function squash(act: Act, git: Git, entry: Entry, message: string): Promise<void> {
  const { move, merge } = entry.record;
  if (!move?.from || !merge?.squash) return;
  // Git takes a file whose times it has not noted for an edited one.
  await git.run(['update-index', '-q', '--refresh']);
  const isCommitted =
    (await act.runFor(entry, git, ['read-tree', '-m', '-u', '--no-recurse-submodules', move.from, merge.tree])) &&
    (await act.runFor(entry, git, [
      'update-ref',
      '-m',
      'recto: fast-forward',
      move.ref,
      merge.squash.onto,
      move.from,
    ])) &&
    (await act.runFor(entry, git, ['commit', '--file=-'], message));
  if (isCommitted) entry.record.merge = { ...merge, squash: { ...merge.squash, isCommitted } };
}

/** The squash's commit, if the base has it. More may have been committed since. */
export async function resultOfSquash({ record }: Entry, { look }: Checkout, tip: string): Promise<string | undefined> {
  const { squash, tree } = record.merge ?? {};
  if (!squash) return undefined;
  const line = await look.lines(['rev-list', '--first-parent', '--parents', tip, `^${squash.onto}`]);
  const [next, parent] = line.at(-1)?.split(' ') ?? [];
  if (!next || parent !== squash.onto) return undefined;
  // A hook may have changed both its files and its message, and then only git's word tells that it is ours.
  if (squash.isCommitted) return next;
  const text = await look.text(['cat-file', 'commit', next]);
  return text.startsWith(`tree ${tree}`) || text.slice(text.indexOf('\n\n')).includes(squash.subject)
    ? next
    : undefined;
}

/** Takes the base back from the parent of a squash that was never committed. */
export async function takeBaseBack({ record: { move, merge } }: Entry, host: Checkout): Promise<void> {
  const onto = merge?.squash?.onto;
  if (!move?.from || !onto || onto === move.from || (await commitsNamed(host, [move.ref]))[0] !== onto) return;
  // With nothing staged, someone has pulled or reset since a crash, and the base is where they want it.
  const isClean =
    !merge.isInOwnWorktree && (await host.look.run(['diff-index', '--cached', '--quiet', onto])).code === 0;
  if (!isClean) await (await gitFor(host)).bytes(['update-ref', '-m', 'recto: roll back', move.ref, move.from, onto]);
}
