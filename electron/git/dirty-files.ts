import type { Stats } from 'node:fs';
import { access, constants, lstat, readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { Refusal } from '@shared/errors';
import { formatBytes, LIMITS } from '@shared/limits';
import { isInside } from '../system/files/files';
import type { Checkout } from './checkout';
import { fileAt, pathOf } from './names';

/** A file that may differ from git's index. With no `stats` it is gone. */
export interface DirtyFile {
  name: string;
  stats?: Stats;
}

export function statsOf(root: string, name: string): Promise<Stats | undefined> {
  return lstat(fileAt(root, name)).catch(() => undefined);
}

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
  const dir = join(root, pathOf(name));
  const named = /^gitdir: (.+)$/m.exec(await readFile(join(dir, '.git'), 'utf8').catch(() => ''))?.[1];
  return named !== undefined && isInside(join(commonDir, 'worktrees'), resolve(dir, named.trim()));
}

/** By sizes and times alone: no file is read. A repository that is not tracked has a "/" after its name. */
export async function dirtyFilesOf({ root, look }: Checkout): Promise<DirtyFile[]> {
  const [tracked, untracked] = await Promise.all([
    look.fields(['diff-files', '--name-status', '-z', '--ignore-submodules=dirty']),
    look.fields(['ls-files', '--others', '--exclude-standard', '-z']),
  ]);
  const statuses = new Map(untracked.map((name) => [name, '?']));
  for (let at = 0; at < tracked.length; at += 2) statuses.set(tracked[at + 1] ?? '', tracked[at] ?? '');
  const advice = 'Have git ignore those that are not source.';
  if (statuses.size > LIMITS.reviewFiles) {
    const [count, limit] = [statuses.size, LIMITS.reviewFiles].map((each) => each.toLocaleString('en'));
    throw new Refusal(`${root} has ${count} changed files, over the limit of ${limit}. ${advice}`);
  }
  const files = await Promise.all(
    [...statuses].map(async ([name, status]) => ({
      name,
      stats: status === 'D' ? undefined : await statsOf(root, name),
    })),
  );
  const bytes = files.reduce((sum, { stats }) => sum + (isTooLarge(stats) ? 0 : (stats?.size ?? 0)), 0);
  if (bytes > LIMITS.snapshotBytes)
    throw new Refusal(
      `${root} has ${formatBytes(bytes)} of changed files, over the limit of ${formatBytes(LIMITS.snapshotBytes)}. ${advice}`,
    );
  return files;
}
