import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { LIMITS } from '@shared/limits';
import { checkFolder } from '../system/files/files';
import type { Environment } from '../system/processes/environment';
import { Git } from './git';
import { gitRootOf } from './git-branch';

/** The first that takes settings from the environment. */
const OLDEST_GIT = '2.31';

const LOOKING = {
  'core.hooksPath': '/dev/null',
  'core.fsmonitor': 'false',
  // It would write its shared part in .git.
  'core.splitIndex': 'false',
  'core.createObject': 'rename',
  'core.safecrlf': 'false',
  'core.quotePath': 'false',
  // Git takes a larger file for binary, by its size alone.
  'core.bigFileThreshold': String(LIMITS.reviewFileBytes),
  'diff.suppressBlankEmpty': 'false',
};

/** One working tree of a repository. */
export interface Checkout {
  root: string;
  gitDir: string;
  /** The same for all of a repository's checkouts. */
  commonDir: string;
  emptyTree: string;
  /** It runs none of the repository's programs, which an agent may have set, and which would be outside its sandbox. */
  look: Git;
  /** For what the user has asked to have done. */
  act: Git;
}

/** Turns off each filter, hook and merge driver among these settings. */
function withoutPrograms(keys: string[]): Record<string, string> {
  const settings: Record<string, string> = {};
  for (const [, section, name] of keys.map((key) => /^(filter|hook|merge)\.(.+)\.\w+$/s.exec(key) ?? [])) {
    const off = {
      filter: { clean: '', smudge: '', process: '', required: 'false' },
      hook: { enabled: 'false' },
      merge: { driver: 'git merge-file --quiet %A %O %B' },
    }[section ?? ''];
    for (const [key, value] of Object.entries(off ?? {})) settings[`${section}.${name}.${key}`] = value;
  }
  return settings;
}

async function requireRoot(dir: string): Promise<string> {
  await checkFolder(dir);
  const root = gitRootOf(dir);
  if (root) return root;
  const isBare = ['HEAD', 'objects', 'refs'].every((name) => existsSync(join(dir, name)));
  throw new Error(
    isBare
      ? `${dir} is a bare repository, which has no files of its own. Open one of its worktrees.`
      : `${dir} is not in a git repository.`,
  );
}

export async function openCheckout(userEnv: Environment, dir: string): Promise<Checkout> {
  const top = await requireRoot(dir);
  const git = await Git.find(userEnv, top);
  await git.require(OLDEST_GIT, 'Recto');
  const [places, keys] = await Promise.all([
    git.text([
      'rev-parse',
      '--show-object-format',
      '--git-dir',
      '--git-common-dir',
      '--is-bare-repository',
      '--show-cdup',
    ]),
    git.text(['config', '--list', '--name-only', '-z']),
  ]);
  const [format = '', gitDir = '', commonDir = '', isBare, up = ''] = places.split('\n');
  if (isBare === 'true')
    throw new Error(`${top} is a bare repository, which has no files of its own. Open one of its worktrees.`);
  const root = resolve(top, up);
  return {
    root,
    gitDir: resolve(top, gitDir),
    commonDir: resolve(top, commonDir),
    emptyTree: createHash(format).update('tree 0\0').digest('hex'),
    act: git.in(root),
    look: git
      .in(root)
      .withSettings({ ...LOOKING, ...withoutPrograms(keys.split('\0')) })
      // A partial clone would fetch what it lacks.
      .withVariables({ GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' }),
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
