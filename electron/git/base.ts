import { branchOf, type Checkout, commitsNamed, headsOf, isLinked } from './checkout';
import { upstreamOf } from './upstream';

/** What a checkout's changes are measured from. */
export interface Base {
  name: string;
  /** Where the checkout left it; the empty tree before the first commit. */
  commit: string;
  /** The base is the checkout's own HEAD, so it moves with each commit. */
  isOwn: boolean;
  /** The base that was wanted, if that no longer exists and this one stands in for it. */
  gone?: string;
}

/** The branch that the main checkout is on, or that a bare repository names. */
function mainBranchOf(checkout: Checkout): Promise<string | undefined> {
  return branchOf(checkout, checkout.commonDir);
}

/** The remotes' branches of the same name count too: after a rebase onto one, the local branch may be behind. */
async function tipsOf(checkout: Checkout, name: string): Promise<string[]> {
  const upstream = upstreamOf(checkout, name);
  const followed = upstream ? [`refs/remotes/${upstream.name}`] : [];
  const [[own], remote = ''] = await Promise.all([
    commitsNamed(checkout, [name]),
    checkout.look.ask(['for-each-ref', '--format=%(objectname)', `refs/remotes/*/${name}`, ...followed]),
  ]);
  return own ? [own, ...remote.split('\n').filter(Boolean)] : [];
}

async function forkPoint({ look }: Checkout, heads: string[], tips: string[]): Promise<string | undefined> {
  const found = await Promise.all(heads.map((head) => look.ask(['merge-base', head, ...tips])));
  const points = found.filter((point) => point !== undefined);
  // During a merge of the base, the files already hold what it brings.
  return points.length > 1 ? (await look.text(['merge-base', '--independent', ...points])).split('\n')[0] : points[0];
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
