import type { Stats } from 'node:fs';
import { access, constants } from 'node:fs/promises';
import { join } from 'node:path';
import { Refusal } from '@shared/errors';
import { formatBytes, LIMITS } from '@shared/limits';
import { isInside } from '../system/files/files';
import type { Checkout } from './checkout';
import { type DirtyFile, statsOf } from './file-stats';
import { withoutUntouched } from './filtered-files';
import { gitFolderOf } from './git-folder';
import { fileAt, foldersOf, pathOf } from './names';

function isTooLarge(stats: Stats | undefined): boolean {
  return Boolean(stats?.isFile() && stats.size > LIMITS.reviewFileBytes);
}

export async function isLeftUnread(root: string, { name, stats }: DirtyFile): Promise<boolean> {
  if (!stats?.isFile()) return false;
  return (
    isTooLarge(stats) ||
    access(fileAt(root, name), constants.R_OK).then(
      () => false,
      () => true,
    )
  );
}

/** An agent's own worktree may lie inside the checkout, and is reviewed by itself. */
export async function isOwnWorktree({ root, commonDir }: Checkout, name: string): Promise<boolean> {
  return isInside(join(commonDir, 'worktrees'), await gitFolderOf(join(root, pathOf(name))));
}

/** By sizes and times: only a filtered file may be read. A repository that is not tracked has a "/" after its name. */
export async function dirtyFilesOf(checkout: Checkout): Promise<DirtyFile[]> {
  const { root, look } = checkout;
  const at = Date.now();
  const [tracked, untracked] = await Promise.all([
    look.fields(['diff-files', '--raw', '-z', '--ignore-submodules=dirty']),
    look.fields(['ls-files', '--others', '--exclude-standard', '-z']),
  ]);
  const statuses = new Map(untracked.map((name) => [name, '']));
  for (let field = 0; field < tracked.length; field += 2) statuses.set(tracked[field + 1] ?? '', tracked[field] ?? '');
  const advice = 'Have git ignore those that are not source.';
  if (statuses.size > LIMITS.reviewFiles) {
    const [count, limit] = [statuses.size, LIMITS.reviewFiles].map((each) => each.toLocaleString('en'));
    throw new Refusal(`${root} has ${count} changed files, over the limit of ${limit}. ${advice}`);
  }
  const listed = await Promise.all(
    [...statuses].map(async ([name, status]) => {
      const [oldMode, newMode, , , letter] = status.slice(1).split(' ');
      const stats = letter === 'D' ? undefined : await statsOf(root, name);
      return { name, stats, isTracked: status !== '', hasNewMode: oldMode !== newMode };
    }),
  );
  const files = await withoutUntouched(checkout, { files: listed, at });
  const bytes = files.reduce((sum, { stats }) => sum + (isTooLarge(stats) ? 0 : (stats?.size ?? 0)), 0);
  if (bytes > LIMITS.snapshotBytes)
    throw new Refusal(
      `${root} has ${formatBytes(bytes)} of changed files, over the limit of ${formatBytes(LIMITS.snapshotBytes)}. ${advice}`,
    );
  return files;
}

/** The ignored files. An ignored folder is one entry, with a "/" after its name. */
export async function ignoredIn({ look }: Checkout): Promise<string[]> {
  const names = await look.fields(['ls-files', '--others', '--ignored', '--exclude-standard', '--directory', '-z']);
  // Git also lists a folder that merely holds nothing but ignored files, and then those files.
  return names.filter((name, at) => !(name.endsWith('/') && names[at + 1]?.startsWith(name)));
}

/** Whether a name is in a list from `ignoredIn`, or in one of its folders. */
export function isAmongIgnored(ignored: Set<string>, name: string): boolean {
  return ignored.has(name) || [...foldersOf(name), name].some((folder) => ignored.has(`${folder}/`));
}
