import { createHash } from 'node:crypto';
import { delimiter, join, resolve } from 'node:path';
import { LIMITS } from '@shared/limits';
import { checkFolder, exists } from '../system/files/files';
import type { Environment } from '../system/processes/environment';
import { Git } from './git';
import { gitFolderOf, gitRootOf } from './git-folder';
import type { SnapshotStore } from './snapshot-store';
import { type Submodule, submodulesIn } from './submodules';

/** The first that takes settings from the environment. */
const OLDEST_GIT = '2.31';

/** How many are read side by side. */
export const CHECKOUTS_AT_ONCE = 4;

const LOOKING = {
  'core.hooksPath': '/dev/null',
  'core.fsmonitor': 'false',
  // A split index would write its shared part in .git.
  'core.splitIndex': 'false',
  'core.createObject': 'rename',
  'core.safecrlf': 'false',
  'core.quotePath': 'false',
  // Git takes a larger file for binary, by its size alone.
  'core.bigFileThreshold': String(LIMITS.reviewFileBytes),
  'diff.suppressBlankEmpty': 'false',
};

/** One working tree of a repository, to look at. Only the writer changes one. */
export interface Checkout {
  root: string;
  gitDir: string;
  /** The same for all of a repository's checkouts. */
  commonDir: string;
  emptyTree: string;
  /** The user's variables. */
  env: Environment;
  /** The repository's git settings, by their names as `git config --list` spells them. */
  settings: Map<string, string>;
  /** The submodules that are checked out, at any depth. */
  submodules: Submodule[];
  store: SnapshotStore;
  /**
   * It runs none of the repository's programs, which an agent may have set, and which would be outside its sandbox.
   * The objects that it makes go to `store`.
   */
  look: Git;
  /** Opens another checkout of this repository, or one of its submodules. */
  open(dir: string): Promise<Checkout>;
}

/** Turns off each filter, hook and merge driver among these settings. */
function withoutPrograms(given: Map<string, string>): Record<string, string> {
  const settings: Record<string, string> = {};
  for (const [, section, name] of [...given.keys()].map((key) => /^(filter|hook|merge)\.(.+)\.\w+$/s.exec(key) ?? [])) {
    // "true" is the usual way to write `merge=ours`, and is no program of the repository's.
    const keepsOurs = given.get(`merge.${name}.driver`) === 'true';
    const off = {
      filter: { clean: '', smudge: '', process: '', required: 'false' },
      hook: { enabled: 'false' },
      merge: { driver: keepsOurs ? 'true' : 'git merge-file --quiet %A %O %B' },
    }[section ?? ''];
    for (const [key, value] of Object.entries(off ?? {})) settings[`${section}.${name}.${key}`] = value;
  }
  return settings;
}

function readSettings(listing: string): Map<string, string> {
  // A name that stands alone means "true".
  const pairs = listing.split('\0').map((entry) => /^([^\n]*)(?:\n(.*))?$/s.exec(entry) ?? []);
  return new Map(pairs.map(([, name = '', value = 'true']) => [name, value]));
}

export function isOn(value: string | undefined): boolean {
  return /^(true|yes|on|1)$/i.test(value ?? '');
}

/** For GIT_ALTERNATE_OBJECT_DIRECTORIES. Each is quoted, because a colon would end it. */
export function asAlternates(folders: string[]): string {
  return folders.map((folder) => `"${folder.replace(/["\\]/g, '\\$&')}"`).join(delimiter);
}

async function requireRoot(dir: string): Promise<string> {
  await checkFolder(dir);
  const root = await gitRootOf(dir);
  const gitFolder = root && (await gitFolderOf(root));
  if (gitFolder && !(await exists(gitFolder)))
    throw new Error(
      `The repository that ${root} belongs to has moved, or was deleted: ${gitFolder} is not there. If it has moved, run "git worktree repair ${root}" in its new place.`,
    );
  if (root) return root;
  const isBare = (await Promise.all(['HEAD', 'objects', 'refs'].map((name) => exists(join(dir, name))))).every(Boolean);
  throw new Error(
    isBare
      ? `${dir} is a bare repository, which has no files of its own. Open one of its worktrees.`
      : `${dir} is not in a git repository.`,
  );
}

/** `storeOf` gives the store for a repository's `commonDir`. */
export async function openCheckout(
  env: Environment,
  dir: string,
  storeOf: (commonDir: string) => Promise<SnapshotStore>,
): Promise<Checkout> {
  const top = await requireRoot(dir);
  const git = await Git.find(env, top);
  await git.require(OLDEST_GIT, 'Recto');
  const [places, settings] = await Promise.all([
    git.text([
      'rev-parse',
      '--show-object-format',
      '--git-dir',
      '--git-common-dir',
      '--is-bare-repository',
      '--show-cdup',
    ]),
    git.text(['config', '--list', '-z']).then(readSettings),
  ]);
  const [format = '', gitDir = '', common = '', isBare, up = ''] = places.split('\n');
  if (isBare === 'true')
    throw new Error(`${top} is a bare repository, which has no files of its own. Open one of its worktrees.`);
  const [root, commonDir] = [resolve(top, up), resolve(top, common)];
  const [store, submodules] = await Promise.all([storeOf(commonDir), submodulesIn(git.in(root))]);
  const borrowed = [commonDir, ...submodules.map((each) => each.gitDir)].map((folder) => join(folder, 'objects'));
  return {
    root,
    gitDir: resolve(top, gitDir),
    commonDir,
    emptyTree: createHash(format).update('tree 0\0').digest('hex'),
    env,
    settings,
    submodules,
    store,
    look: git
      .in(root)
      .mendedBy(() => store.dropDamaged())
      .withSettings({ ...LOOKING, ...withoutPrograms(settings) })
      .withVariables({
        GIT_OBJECT_DIRECTORY: store.folder,
        GIT_ALTERNATE_OBJECT_DIRECTORIES: asAlternates(borrowed),
        GIT_OPTIONAL_LOCKS: '0',
        // A partial clone would fetch what it lacks.
        GIT_NO_LAZY_FETCH: '1',
        GIT_ALLOW_PROTOCOL: 'none',
        // `failures.ts` knows git's messages in English only.
        LC_ALL: 'C',
      }),
    open: (other) => openCheckout(env, other, async () => store),
  };
}

export function isLinked({ gitDir, commonDir }: Checkout): boolean {
  return gitDir !== commonDir;
}

/** Undefined on a detached HEAD. `gitDir` names another checkout of the repository. */
export async function branchOf(checkout: Checkout, gitDir: string = checkout.gitDir): Promise<string | undefined> {
  const ref = await checkout.look.ask(['symbolic-ref', '--quiet', 'HEAD'], { variables: { GIT_DIR: gitDir } });
  return ref?.replace(/^refs\/heads\//, '');
}

/** The commit that each of these names, if it names one. */
export async function commitsNamed({ look }: Checkout, names: string[]): Promise<(string | undefined)[]> {
  const input = names.map((name) => `${name.replaceAll('\n', ' ')}^{commit}\n`).join('');
  const lines = (await look.text(['cat-file', '--batch-check=%(objectname)'], { input })).split('\n');
  return lines.map((line) => (/^[0-9a-f]+$/.test(line) ? line : undefined));
}

/** What the next commit's parents would be: none before the first, and two during a merge. */
export async function headsOf(checkout: Checkout): Promise<string[]> {
  return (await commitsNamed(checkout, ['HEAD', 'MERGE_HEAD'])).filter((commit) => commit !== undefined);
}

export async function isAncestor({ look }: Checkout, earlier: string, later: string): Promise<boolean> {
  return (await look.run(['merge-base', '--is-ancestor', earlier, later])).code === 0;
}

export interface ListedCheckout {
  dir: string;
  head: string;
  branch?: string;
  isLocked: boolean;
}

/** The repository's checkouts, the main one first. That may be a bare folder. */
export async function checkoutsOf({ look }: Checkout): Promise<ListedCheckout[]> {
  const blocks = (await look.text(['worktree', 'list', '--porcelain'])).trim().split('\n\n');
  return blocks.map((block) => {
    const field = (name: string): string | undefined => new RegExp(`^${name}(.*)$`, 'm').exec(block)?.[1];
    return {
      dir: resolve(field('worktree ') ?? ''),
      head: field('HEAD ') ?? '',
      branch: field('branch refs/heads/'),
      isLocked: field('locked') !== undefined,
    };
  });
}
