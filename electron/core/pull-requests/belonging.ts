// How a pull request stands to a checkout's own commits, as far as can be told with no fetch.
import type { PullRequest } from '@shared/pull-request';
import { type Checkout, commitsNamed, isAncestor } from '../../git/checkout';
import { hasAllOf } from '../../git/landed';
import type { Branch } from './branches';

/** Where the branch has stood, the latest first. */
async function earlierTipsOf({ look }: Checkout, { name }: Branch): Promise<string[]> {
  const reflog = ['log', '--walk-reflogs', '--no-show-signature', '--format=%H', `refs/heads/${name}`, '--'];
  return (await look.ask(reflog))?.split('\n').filter(Boolean) ?? [];
}

/** A commit that was here and has since been amended, or rebased, is nobody else's. */
export async function isOthersCommit(checkout: Checkout, branch: Branch, commit: string): Promise<boolean> {
  if (commit === branch.head) return false;
  const [isFetched] = await commitsNamed(checkout, [commit]);
  if (!isFetched) return true;
  return (
    !(await isAncestor(checkout, commit, branch.head)) && !(await earlierTipsOf(checkout, branch)).includes(commit)
  );
}

/** One that is over may be from an earlier use of the branch's name. It is this branch's if its commit was made here. */
export async function isOfBranch(checkout: Checkout, branch: Branch, { state, commit }: PullRequest): Promise<boolean> {
  if (state === 'open') return true;
  const earlier = await earlierTipsOf(checkout, branch);
  const start = earlier.at(-1) ?? branch.fork;
  if (start && (await isAncestor(checkout, commit, start))) return false;
  return earlier.includes(commit) || isAncestor(checkout, commit, branch.head);
}

/** Whether a pull request whose latest is `commit` has all of a branch's commits. `hadThem` is what was last found. */
export async function hasCommitsOf(
  checkout: Checkout,
  branch: Branch,
  commit: string,
  hadThem: boolean,
): Promise<boolean> {
  const { head, pushedCommit } = branch;
  if (head === commit) return true;
  const [isFetched] = await commitsNamed(checkout, [commit]);
  // Someone else has pushed. Until that is fetched, it is taken to build on what was there.
  if (!isFetched) return hadThem || (pushedCommit !== undefined && isAncestor(checkout, head, pushedCommit));
  // The forge may have rebased them.
  return (await isAncestor(checkout, head, commit)) || (hadThem && hasAllOf(checkout, commit, head));
}
