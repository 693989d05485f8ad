// Git merges and rebases only in a working tree. One of our own, in an entry's folder, spares the user's.
import { existsSync } from 'node:fs';
import { mkdir, symlink, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { quoteWord } from '@shared/quote';
import type { Checkout } from '../git/checkout';
import { ignoredIn } from '../git/dirty-files';
import type { Git } from '../git/git';
import { fileAt, pathOf } from '../git/names';
import { objectsAt } from '../git/objects';
import { OWN_WORKTREE } from '../git/worktrees';
import { type Act, gitFor } from './acts';
import { removeFolder } from './folders';
import type { Entry, NewRecord } from './journal';
import type { Tools } from './tools';

/** The hooks that are about commits. Those that are about a checkout, such as post-merge, have no business here. */
const HOOKS = {
  merge: ['pre-merge-commit', 'prepare-commit-msg', 'commit-msg'],
  rebase: ['pre-rebase', 'prepare-commit-msg', 'post-commit', 'post-rewrite'],
};

/** Git would otherwise move other branches, enter submodules, or leave notes and processes behind. */
const APART = {
  'rebase.updateRefs': 'false',
  'submodule.recurse': 'false',
  'rerere.enabled': 'false',
  'core.fsmonitor': 'false',
};
const SPARSE = { 'core.sparseCheckout': 'true', 'core.sparseCheckoutCone': 'false', 'index.sparse': 'false' };

/** `what` ends the command, as in `['main']`. Gives git there, or undefined if it could not be made. */
export async function addOwnWorktree(act: Act, git: Git, entry: Entry, what: string[]): Promise<Git | undefined> {
  const dir = entry.path(OWN_WORKTREE);
  const withoutHooks = git.withSettings({ 'core.hooksPath': '/dev/null' });
  return (await act.runFor(entry, withoutHooks, ['worktree', 'add', '--quiet', dir, ...what]))
    ? git.in(dir)
    : undefined;
}

export async function removeOwnWorktree(entry: Entry, checkout: Checkout): Promise<void> {
  await removeFolder(entry.path(OWN_WORKTREE));
  // Twice, since one whose making was cut short is locked.
  await (await gitFor(checkout)).run(['worktree', 'remove', '--force', '--force', entry.path(OWN_WORKTREE)]);
}

/** Fills `folder` with hooks that call the checkout's own, which may be among its ignored files. Gives their names. */
async function borrowHooks(git: Git, folder: string, names: string[]): Promise<string[]> {
  const own = resolve(git.dir, await git.text(['rev-parse', '--git-path', 'hooks']));
  const present = names.filter((name) => existsSync(join(own, name)));
  await mkdir(folder);
  for (const name of present) {
    const hook = quoteWord(join(own, name));
    await writeFile(join(folder, name), `#!/bin/sh\n[ -x ${hook} ] || exit 0\nexec ${hook} "$@"\n`, { mode: 0o700 });
  }
  return present;
}

/** A hook's tools are mostly in an ignored folder, such as node_modules. One that `onto` has would be in git's way. */
async function linkIgnoredFolders(checkout: Checkout, dir: string, onto: string): Promise<void> {
  const names = (await ignoredIn(checkout)).filter((name) => name.endsWith('/')).map((name) => name.slice(0, -1));
  const tracked = await objectsAt(
    checkout,
    names.map((name) => `${onto}:${name}`),
  );
  for (const name of names.filter((_, at) => !tracked[at]))
    await symlink(join(checkout.root, pathOf(name)), fileAt(dir, name), 'junction').catch(() => {});
}

/** A detached worktree of our own. */
export interface Scratch {
  git: Git;
  /** As `Act.run`. */
  run(args: string[]): Promise<boolean>;
}

export interface ScratchOrder extends Pick<NewRecord, 'kind' | 'subject'> {
  /** What git will do there, from which commit, and with which other. */
  command: keyof typeof HOOKS;
  commit: string;
  onto: string;
}

async function setUp(act: Act, checkout: Checkout, entry: Entry, order: ScratchOrder): Promise<Git | undefined> {
  const [own, folder] = [await gitFor(checkout), entry.path('hooks')];
  const hooks = await borrowHooks(own, folder, HOOKS[order.command]);
  const added = await addOwnWorktree(act, own, entry, ['--detach', '--no-checkout', order.commit]);
  // Only a hook needs the files, and writing them takes long in a large repository. Git LFS sets a post-commit one.
  const needsFiles = hooks.some((name) => name !== 'post-commit');
  const git = added?.withSettings({ ...APART, ...(!needsFiles && SPARSE), 'core.hooksPath': folder });
  if (!git) return undefined;
  if (!needsFiles) {
    const info = resolve(git.dir, await git.text(['rev-parse', '--git-dir']), 'info');
    await mkdir(info, { recursive: true });
    await writeFile(join(info, 'sparse-checkout'), '.gitattributes\n');
  }
  if (!(await act.runFor(entry, git, ['read-tree', '--reset', '-u', 'HEAD']))) return undefined;
  if (needsFiles) await linkIgnoredFolders(checkout, git.dir, order.onto);
  return git;
}

/**
 * Has `work` make commits, with the user's hooks and signing, where no branch and no file of theirs is touched. The
 * worktree goes afterwards, or after a crash at the next start. Undefined if git could not make it.
 */
export async function inScratch<T>(
  tools: Tools,
  act: Act,
  checkout: Checkout,
  order: ScratchOrder,
  work: (scratch: Scratch) => Promise<T>,
): Promise<T | undefined> {
  const [{ kind, subject }, { root, commonDir }] = [order, checkout];
  const entry = await tools.journal.create({ kind, subject, root, commonDir, isScratch: true });
  let result: T | undefined;
  const all = async (): Promise<void> => {
    await entry.save();
    const git = await setUp(act, checkout, entry, order);
    result = git && (await work({ git, run: (args) => act.runFor(entry, git, args) }));
  };
  await tools.carryOut(entry, all, checkout);
  return result;
}
