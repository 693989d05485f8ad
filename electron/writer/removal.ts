// Removes a worktree by moving it, whole, into the writer's store, and brings it back from there. `git worktree remove`
// is not used: it keeps nothing, and on Windows it has followed junctions and emptied what they lead to.
import { existsSync } from 'node:fs';
import { mkdir, readFile, rmdir } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { messageOf, Refusal } from '@shared/errors';
import { formatBytes, LIMITS } from '@shared/limits';
import type { Worktree } from '@shared/workspace';
import { type Checkout, checkoutsOf } from '../git/checkout';
import type { Git } from '../git/git';
import { checkRemoval, worktreesUnder } from '../git/worktrees';
import { listFolder } from '../system/files/files';
import { gitFor } from './acts';
import { copyFolder, moveFolder, removeFolder, settleMove, sizeOfFolder } from './folders';
import { keepStaged } from './git-index';
import { keepPack, restoreObjects } from './git-objects';
import type { Entry, WriteRecord } from './journal';
import { recordOfReversal } from './reversal';
import type { Ending, Tools } from './tools';

type Removal = NonNullable<WriteRecord['removal']>;

/** In the entry's folder. */
export const KEPT_WORKTREE = 'worktree';

export interface RemovalOrder {
  /** With the risks that the user was shown. */
  worktree: Worktree;
  /** Is given back when the worktree is. */
  note?: unknown;
  /** Whether the worktree's branch goes too. By default it does if Recto made it, and another branch has its commits. */
  dropsBranch?: boolean;
}

/** The worktree that a folder in `.git/worktrees` belongs to. */
async function worktreeOf(gitDir: string): Promise<string | undefined> {
  const named = await readFile(join(gitDir, 'gitdir'), 'utf8').catch(() => undefined);
  return named && dirname(resolve(gitDir, named.trim()));
}

async function describeWorktrees(repository: Checkout, dir: string): Promise<Removal['worktrees']> {
  const folder = join(repository.commonDir, 'worktrees');
  const gitDirs = (await listFolder(folder)).map((name) => join(folder, name));
  const dirs = await Promise.all(gitDirs.map(worktreeOf));
  return worktreesUnder((await checkoutsOf(repository)).slice(1), dir).map(({ dir, head, branch }) => {
    const gitDir = gitDirs[dirs.indexOf(dir)];
    if (!gitDir) throw new Error(`Git has lost track of ${dir}. Run "git worktree repair" there.`);
    return { dir, gitDir, head, branch };
  });
}

/** Not from a checkout, since that may be the one that goes. */
async function repositoryGit({ environmentIn }: Tools, { record }: Entry): Promise<Git> {
  const { commonDir: root = '' } = record;
  return (await gitFor({ env: await environmentIn(dirname(root)), root })).withVariables({ GIT_DIR: root });
}

function tipOf(git: Git, branch: string): Promise<string | undefined> {
  return git.ask(['rev-parse', '--verify', '--quiet', `refs/heads/${branch}`]);
}

async function isCheckedOut(git: Git, branch: string): Promise<boolean> {
  return (await git.lines(['worktree', 'list', '--porcelain'])).includes(`branch refs/heads/${branch}`);
}

/** Keeps the commits and the staged files that nothing but these worktrees may hold. */
async function keepObjects(
  entry: Entry,
  repository: Checkout,
  worktrees: Removal['worktrees'],
): Promise<Partial<WriteRecord>> {
  const own = worktrees.map(({ branch }) => `refs/heads/${branch}`);
  const refs = await repository.look.lines(['for-each-ref', '--format=%(refname) %(objectname)', 'refs/heads']);
  const others = refs.map((line) => line.split(' ')).flatMap(([ref = '', id = '']) => (own.includes(ref) ? [] : id));
  const born = worktrees.filter(({ head }) => /[^0]/.test(head));
  const commits = await keepPack(
    entry,
    repository,
    born.map(({ head }) => head),
    others,
  );
  const staged: WriteRecord['staged'][] = [];
  for (const { gitDir, head } of born) staged.push(await keepStaged(entry, repository, [head], join(gitDir, 'index')));
  return { commits, staged: staged.flat() };
}

export async function removeWorktree(tools: Tools, repository: Checkout, order: RemovalOrder): Promise<Entry> {
  const { dir } = order.worktree;
  const bytes = await sizeOfFolder(dir, LIMITS.keptBytes);
  const { branch, dropsBranch } = await checkRemoval(repository, order.worktree);
  const worktrees = await describeWorktrees(repository, dir);
  const settings = [...repository.settings].filter(([key]) => key.replace(/\.\w+$/, '') === `branch.${branch}`);
  const isInTrash = bytes > LIMITS.keptBytes;
  const removal = {
    worktrees,
    branchSettings: (order.dropsBranch ?? dropsBranch) ? settings : undefined,
    bytes: isInTrash ? 0 : bytes,
    isInTrash,
    note: order.note,
  };
  const { commonDir } = repository;
  const entry = await tools.journal.create({
    kind: 'removal',
    subject: branch ?? basename(dir),
    root: dir,
    commonDir,
    removal,
  });
  await tools.carryOut(entry, async () => {
    const objects = await keepObjects(entry, repository, worktrees);
    for (const [at, { gitDir }] of worktrees.entries()) await copyFolder(gitDir, entry.path(`git-${at}`));
    await entry.save(objects);
    const heads = (all: Removal['worktrees']): string => all.map(({ head }) => head).join();
    if (heads(await describeWorktrees(repository, dir)) !== heads(worktrees))
      throw new Refusal('A commit was made there just now. Nothing was removed.');
    if (!existsSync(dir)) return;
    if (!isInTrash) return moveFolder(dir, entry.path(KEPT_WORKTREE));
    await tools.trash(dir).catch((error: unknown) => {
      const limit = formatBytes(LIMITS.keptBytes);
      throw new Refusal(
        `It holds more than the ${limit} that Recto keeps, and could not go to the trash (${messageOf(error)}). Nothing was removed. Delete its large ignored folders first.`,
      );
    });
  });
  return entry;
}

/** Removes what git knows of worktrees whose folders are not in place. */
async function unregister(tools: Tools, entry: Entry, removal: Removal): Promise<void> {
  const { root: dir, isUndo } = entry.record;
  for (const each of removal.worktrees) {
    await removeFolder(`${each.gitDir}.recto-part`);
    // After a crash, a new worktree may have taken the place.
    const isGone = !existsSync(join(each.dir, '.git')) || (isUndo && removal.isInTrash);
    if (isGone && [each.dir, undefined].includes(await worktreeOf(each.gitDir))) await removeFolder(each.gitDir);
  }
  const { branch, head } = removal.worktrees[0] ?? {};
  const git = await repositoryGit(tools, entry);
  const isUnused = branch && removal.branchSettings && (await tipOf(git, branch)) === head;
  if (isUnused && !(await isCheckedOut(git, branch))) await git.bytes(['branch', '--quiet', '-D', branch]);
  if (dirname(dir).endsWith('.worktrees')) await rmdir(dirname(dir)).catch(() => {});
}

async function concludeRemoving(tools: Tools, entry: Entry, removal: Removal): Promise<Ending> {
  const [dir, kept] = [entry.record.root, entry.path(KEPT_WORKTREE)];
  await settleMove(dir, kept);
  if (existsSync(dir) && !existsSync(kept)) return { isMade: false };
  await unregister(tools, entry, removal);
  return { isMade: true };
}

/** The folder moves last, so until it has, all that was made for it can go again. */
async function concludeReturning(tools: Tools, entry: Entry, removal: Removal): Promise<Ending> {
  const { root: dir, reverses = '' } = entry.record;
  const kept = entry.path('..', reverses, KEPT_WORKTREE);
  await settleMove(kept, dir);
  const isLinked = removal.worktrees.every(({ gitDir }) => existsSync(gitDir));
  if (isLinked && existsSync(dir) && !existsSync(kept)) {
    // The worktree's index may name trees that `git gc` has taken since, and this makes them again.
    await (await gitFor({ env: await tools.environmentIn(dir), root: dir })).run(['write-tree']);
    return { isMade: true };
  }
  await unregister(tools, entry, removal);
  return { isMade: false };
}

export function concludeRemoval(tools: Tools, entry: Entry, removal: Removal): Promise<Ending> {
  return (entry.record.isUndo ? concludeReturning : concludeRemoving)(tools, entry, removal);
}

async function checkReturn(git: Git, earlier: Entry, { worktrees, isInTrash }: Removal): Promise<void> {
  const { root: dir } = earlier.record;
  const stop = (reason: string): never => {
    throw new Refusal(`${reason}, so nothing was changed.`);
  };
  if (isInTrash && !existsSync(dir)) throw new Refusal(`Put ${dir} back from the trash first, and then undo this.`);
  if (!isInTrash && existsSync(dir)) stop(`${dir} is there again`);
  if (!isInTrash && !existsSync(earlier.path(KEPT_WORKTREE))) stop('Its folder had gone before it was removed');
  for (const { gitDir, branch, head } of worktrees) {
    if (existsSync(gitDir)) stop(`Another worktree is called ${basename(gitDir)} now`);
    if (!branch) continue;
    if (![head, undefined].includes(await tipOf(git, branch))) stop(`The branch ${branch} has moved on since`);
    if (await isCheckedOut(git, branch)) stop(`The branch ${branch} is checked out elsewhere now`);
  }
}

export async function bringWorktreeBack(tools: Tools, earlier: Entry, removal: Removal): Promise<void> {
  const { root: dir, commonDir } = earlier.record;
  const git = await repositoryGit(tools, earlier);
  await checkReturn(git, earlier, removal);
  await restoreObjects(earlier, git);
  const [{ branch: own = '', head = '' } = {}] = removal.worktrees;
  // The worktree's commits were on the base, and have gone from there if that merge has been undone since.
  if ((await git.run(['cat-file', '-e', head])).code !== 0)
    for (const other of await tools.journal.all())
      if (other.record.commonDir === commonDir && other.record.commits) await restoreObjects(other, git);
  const branchSettings = own && !(await tipOf(git, own)) ? (removal.branchSettings ?? []) : undefined;
  const entry = await tools.journal.create({
    ...recordOfReversal(earlier),
    removal: { ...removal, branchSettings, bytes: 0 },
  });
  await tools.carryOut(entry, async () => {
    await entry.save();
    for (const { branch, head } of removal.worktrees)
      if (branch && /[^0]/.test(head) && !(await tipOf(git, branch)))
        await git.bytes(['branch', '--no-track', branch, head]);
    for (const [key, value] of branchSettings ?? []) await git.bytes(['config', key, value]);
    for (const [at, { gitDir }] of removal.worktrees.entries()) await copyFolder(earlier.path(`git-${at}`), gitDir);
    await mkdir(dirname(dir), { recursive: true });
    if (!removal.isInTrash) await moveFolder(earlier.path(KEPT_WORKTREE), dir);
  });
}
