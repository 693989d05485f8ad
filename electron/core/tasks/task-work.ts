// A worktree's work as one commit, and how that stands to its base.
import { basename } from 'node:path';
import type { TabConflict } from '@shared/task';
import type { Base } from '../../git/base';
import { ChangeWatch } from '../../git/change-watch';
import { branchOf, type Checkout, headsOf, isLinked } from '../../git/checkout';
import { isWorkIn } from '../../git/landed';
import { type Change, differencesBetween } from '../../git/listing';
import { asCommit } from '../../git/objects';
import type { Snapshots } from '../../git/snapshots';
import { listChanges } from '../../git/tree-diff';
import { mergeUnderWay } from '../../git/unfinished';
import { latestTips, type Tip, tipsOfBase, type Upstream, upstreamOf } from '../../git/upstream';

const FOLDER_MODE = '040000';

/** The checkout's own side: its files, committed or not. */
export interface Work {
  checkout: Checkout;
  name: string;
  head: string;
  /** Its snapshot, and that as a commit on top of `head`. */
  tree: string;
  commit: string;
  /** When the snapshot was begun, by `performance.now()`. */
  readAt: number;
  merging?: Omit<TabConflict, 'isMerging'>;
}

/** How that work stands to its base. */
export interface Footing {
  base: Base;
  upstream?: Upstream;
  /** The base's latest commit, or two if it has diverged from its remote's. `lacks` counts those that the work is without. */
  tips: (Tip & { lacks: number })[];
  /** How many commits only the work has. */
  ahead: number;
  changes: Change[];
  /** The base has the changes, under other commits. */
  isInBase: boolean;
  /** The files that the work has changed, and the folders that it has removed. */
  files: Set<string>;
  /** The folders that it has changed something in. */
  folders: Set<string>;
}

export interface Watched {
  watch: ChangeWatch;
  /** The store's, when `work` was made in it. */
  edition: number;
  /** Absent if the checkout is no worktree, or has no commit. */
  work?: Work;
}

export async function readWork(snapshots: Snapshots, root: string, onChange: () => void): Promise<Watched> {
  const checkout = await snapshots.open(root);
  const [watch, { edition }] = [await ChangeWatch.start(checkout, onChange), checkout.store];
  if (!isLinked(checkout)) return { watch, edition };
  const readAt = performance.now();
  try {
    const [{ tree, outerTree }, heads, name = basename(root)] = await Promise.all([
      snapshots.take(checkout),
      headsOf(checkout),
      branchOf(checkout),
    ]);
    const [head] = heads;
    if (!head) return { watch, edition };
    const [commit, merging] = await Promise.all([
      asCommit(checkout, outerTree, heads),
      mergeUnderWay(checkout, outerTree),
    ]);
    return { watch, edition, work: { checkout, name, head, tree, commit, readAt, merging } };
  } catch (error) {
    watch.stop();
    throw error;
  }
}

async function tipsOf({ checkout, head }: Work, base: Base): Promise<Footing['tips']> {
  if (base.isOwn) return [];
  const all = await tipsOfBase(checkout, base.name);
  const withCount = async ({ name, commit }: Tip): Promise<Footing['tips'][number]> => ({
    name: commit === all.local?.commit ? base.name : name,
    commit,
    lacks: commit === base.commit ? 0 : Number(await checkout.look.text(['rev-list', '--count', `${head}..${commit}`])),
  });
  return Promise.all(latestTips(all).map(withCount));
}

export async function footingOf(work: Work, base: Base): Promise<Footing> {
  const { checkout, head, tree, commit } = work;
  const [tips, differences] = await Promise.all([
    tipsOf(work, base),
    differencesBetween(checkout, base.commit, commit, { withFolders: true }),
  ]);
  const commits = tips.map((tip) => tip.commit);
  const [ahead, changes] = await Promise.all([
    head === base.commit ? 0 : checkout.look.text(['rev-list', '--count', head, '--not', base.commit, ...commits]),
    listChanges(checkout, { from: base.commit, to: tree }),
  ]);
  const own = { commit, fork: base.commit, files: changes.map(({ name }) => name) };
  // An old git cannot tell, and the work then reads as not landed.
  const isInBase = changes.length > 0 && (await isWorkIn(checkout, commits, own).catch(() => false));
  const namesOf = (areFolders: boolean): Set<string> =>
    new Set(differences.filter(({ after }) => (after?.mode === FOLDER_MODE) === areFolders).map(({ name }) => name));
  const upstream = upstreamOf(checkout, base.name);
  return {
    base,
    upstream,
    tips,
    ahead: Number(ahead),
    changes,
    isInBase,
    files: namesOf(false),
    folders: namesOf(true),
  };
}

/** Two pieces of work can conflict only in a file that both have changed, or in a folder that one has moved or replaced. */
export function mayConflict(a: Footing, b: Footing): boolean {
  const meet = (one: Set<string>, other: Set<string>): boolean =>
    one.size > other.size ? meet(other, one) : [...one].some((name) => other.has(name));
  return meet(a.files, b.files) || meet(a.files, b.folders) || meet(a.folders, b.files);
}

/** The branches of a repository that these bases may mean, and the main checkout's, as lines of "ref id". */
export function readBranches({ look, commonDir }: Checkout, bases: string[]): Promise<string[]> {
  const refs = [...new Set(bases)].flatMap((name) =>
    ['remotes/*', 'remotes', 'tags'].map((kind) => `refs/${kind}/${name}`),
  );
  const format = '--format=%(refname) %(objectname) %(HEAD)';
  return look.lines(['for-each-ref', format, 'refs/heads', ...refs], { variables: { GIT_DIR: commonDir } });
}
