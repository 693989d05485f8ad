// A worktree's work as one commit, for rehearsing merges. It is worked out again only when something has changed.
import { basename } from 'node:path';
import type { TabConflict } from '@shared/task';
import type { Base } from '../../git/base';
import { ChangeWatch } from '../../git/change-watch';
import { branchOf, type Checkout, commitsNamed, headsOf, isLinked } from '../../git/checkout';
import { differencesBetween } from '../../git/listing';
import { asCommit } from '../../git/objects';
import type { Snapshots } from '../../git/snapshots';
import { mergeUnderWay } from '../../git/unfinished';

const FOLDER_MODE = '040000';

/** The checkout's own side: its files, committed or not. */
export interface Work {
  checkout: Checkout;
  name: string;
  commit: string;
  merging?: Omit<TabConflict, 'isMerging'>;
}

/** How that work stands to its base. */
export interface Footing {
  base: Base;
  /** The base's latest commit, unless the work has it already. */
  tip?: string;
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

export async function readWork(snapshots: Snapshots, root: string): Promise<Watched> {
  const checkout = await snapshots.open(root);
  const [watch, { edition }] = [await ChangeWatch.start(checkout), checkout.store];
  if (!isLinked(checkout)) return { watch, edition };
  try {
    const [{ outerTree }, heads, branch] = await Promise.all([
      snapshots.take(checkout),
      headsOf(checkout),
      branchOf(checkout),
    ]);
    if (heads.length === 0) return { watch, edition };
    const [commit, merging] = await Promise.all([
      asCommit(checkout, outerTree, heads),
      mergeUnderWay(checkout, outerTree),
    ]);
    return { watch, edition, work: { checkout, name: branch ?? basename(root), commit, merging } };
  } catch (error) {
    watch.stop();
    throw error;
  }
}

export async function footingOf({ checkout, commit }: Work, base: Base): Promise<Footing> {
  const [[tip], differences] = await Promise.all([
    base.isOwn ? [] : commitsNamed(checkout, [base.name]),
    differencesBetween(checkout, base.commit, commit, { withFolders: true }),
  ]);
  const namesOf = (areFolders: boolean): Set<string> =>
    new Set(differences.filter(({ after }) => (after?.mode === FOLDER_MODE) === areFolders).map(({ name }) => name));
  return { base, tip: tip === base.commit ? undefined : tip, files: namesOf(false), folders: namesOf(true) };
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
