import { branchOf, type Checkout, commitsNamed, headsOf, isLinked } from './checkout';
import { withCommitsMerged } from './merges';
import { asCommit } from './objects';
import { upstreamOf } from './upstream';

/** What a checkout's changes are measured from. */
export interface Base {
  name: string;
  /** Where the checkout left it; the empty tree before the first commit. */
  commit: string;
  /** The base is the checkout's own HEAD, so it moves with each commit. */
  isOwn: boolean;
  /** `commit` is one of the checkout's own, whose work the base has under other commits. */
  isLanded?: boolean;
  /** The base that was wanted, if that no longer exists and this one stands in for it. */
  gone?: string;
}

/** The branch that the main checkout is on, or that a bare repository names. */
function mainBranchOf(checkout: Checkout): Promise<string | undefined> {
  return branchOf(checkout, checkout.commonDir);
}

/** The remotes' branches of the same name count too: after a rebase onto one, the local branch may be behind. */
async function tipsOf(checkout: Checkout, name: string, { needsOwn = true } = {}): Promise<string[]> {
  const upstream = upstreamOf(checkout, name);
  const followed = upstream ? [`refs/remotes/${upstream.name}`] : [];
  const [[own], remote = ''] = await Promise.all([
    commitsNamed(checkout, [name]),
    checkout.look.ask(['for-each-ref', '--format=%(objectname)', `refs/remotes/*/${name}`, ...followed]),
  ]);
  return own || !needsOwn ? [own ?? '', ...remote.split('\n')].filter(Boolean) : [];
}

async function forkPoint(checkout: Checkout, heads: string[], tips: string[]): Promise<string | undefined> {
  const { look } = checkout;
  const found = await Promise.all(heads.map((head) => look.ask(['merge-base', '--all', head, ...tips])));
  const all = found.flatMap((points) => points?.split('\n') ?? []);
  // During a merge of the base, the files already hold what it brings.
  const points = heads.length > 1 && all.length > 1 ? await look.lines(['merge-base', '--independent', ...all]) : all;
  const [first, ...others] = points.sort();
  if (!first || others.length === 0) return first;
  // The checkout has commits from both sides of a base that has diverged from its remote's, and none of them is its own.
  return withCommitsMerged(checkout, { tree: `${first}^{tree}`, parents: [first] }, others).then(
    (tree) => asCommit(checkout, tree, points),
    () => first,
  );
}

/** Where a commit left the branch of this name. Undefined if either is not here. */
export async function forkPointFrom(checkout: Checkout, name: string, commit: string): Promise<string | undefined> {
  const tips = await tipsOf(checkout, name, { needsOwn: false });
  return tips.length > 0 ? forkPoint(checkout, [commit], tips) : undefined;
}

/** Undefined if nothing has that name. */
export async function baseNamed(checkout: Checkout, name: string): Promise<Base | undefined> {
  const [heads, tips, branch] = await Promise.all([headsOf(checkout), tipsOf(checkout, name), branchOf(checkout)]);
  const [tip] = tips;
  if (!tip) return undefined;
  if (name === branch || name === 'HEAD') return { name, commit: heads[0] ?? tip, isOwn: true };
  return { name, commit: (await forkPoint(checkout, heads, tips)) ?? tip, isOwn: false };
}

/**
 * The first of `wanted` that exists. Otherwise a worktree's changes are all since it left the main checkout's branch,
 * and any other's are those not yet committed.
 */
export async function baseOf(checkout: Checkout, wanted: (string | undefined)[]): Promise<Base> {
  let gone: string | undefined;
  for (const name of wanted.filter((each) => each !== undefined)) {
    const base = await baseNamed(checkout, name);
    if (base) return { ...base, gone };
    gone ??= name;
  }
  return { ...(await usualBaseOf(checkout)), gone };
}

/** `landed` are commits whose work the base has under other commits. What is built on one of them is measured from it. */
export async function pastLanded({ look }: Checkout, base: Base, landed: string[]): Promise<Base> {
  if (base.isOwn || landed.length === 0) return base;
  const own = await look.ask(['rev-list', '--topo-order', '--ancestry-path', `${base.commit}..HEAD`, '--']);
  const commit = own?.split('\n').find((each) => landed.includes(each));
  return commit ? { ...base, commit, isLanded: true } : base;
}

async function usualBaseOf(checkout: Checkout): Promise<Base> {
  const main =
    isLinked(checkout) && (await baseNamed(checkout, (await mainBranchOf(checkout)) ?? 'main-worktree/HEAD'));
  if (main) return main;
  const [[commit = checkout.emptyTree], name = 'HEAD'] = await Promise.all([headsOf(checkout), branchOf(checkout)]);
  return { name, commit, isOwn: true };
}

/** Local branches first, and within each kind the latest first. */
export async function listBranches({ look }: Checkout): Promise<string[]> {
  const listing = [
    'for-each-ref',
    '--count=500',
    '--sort=-committerdate',
    '--format=%(if)%(symref)%(then)%(else)%(refname:lstrip=2)%(end)',
  ];
  const lists = await Promise.all(['refs/heads', 'refs/remotes'].map((kind) => look.text([...listing, kind])));
  return lists.flatMap((list) => list.split('\n')).filter(Boolean);
}
