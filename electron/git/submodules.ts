import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { exists, isInside } from '../system/files/files';
import { remembering } from '../system/scheduling';
import { stampOf, statsOf } from './file-stats';
import type { Git } from './git';
import { gitFolderOf } from './git-folder';
import { pathOf } from './names';

export interface Submodule {
  /** From the top of the checkout that it was listed for. */
  name: string;
  gitDir: string;
  /** The submodule belongs to another submodule, and not to that checkout itself. */
  isNested: boolean;
}

const listings = remembering<string[]>(500);

/** The paths that a .gitmodules lists. `source` is `--file` or `--blob`, with its value. */
export async function namesInGitmodules(git: Git, source: string): Promise<string[]> {
  const { stdout } = await git.run(['config', source, '-z', '--get-regexp', '^submodule\\..*\\.path$']);
  const entries = stdout.toString('latin1').split('\0').slice(0, -1);
  return entries.map((entry) => entry.slice(entry.indexOf('\n') + 1).replace(/\/$/, ''));
}

/** The submodules that are checked out in git's folder, at any depth. */
export async function submodulesIn(git: Git): Promise<Submodule[]> {
  const stats = await statsOf(git.dir, '.gitmodules');
  if (!stats) return [];
  const root = await realpath(git.dir);
  const found: Submodule[] = [];
  for (const name of await listings([root, stampOf(stats)], () => namesInGitmodules(git, '--file=.gitmodules'))) {
    const dir = join(root, pathOf(name));
    const gitDir = await gitFolderOf(dir);
    // The file is the agent's to edit, and must not lead out of the checkout or in a circle.
    if (dir === root || !isInside(root, dir) || !(await exists(join(gitDir, 'objects')))) continue;
    if ((await realpath(dir)) !== dir) continue;
    const inner = await submodulesIn(git.in(dir));
    found.push(
      { name, gitDir, isNested: false },
      ...inner.map((each) => ({ ...each, name: `${name}/${each.name}`, isNested: true })),
    );
  }
  return found;
}

/** The outermost submodule that holds a file. */
export function submoduleOf(submodules: Submodule[], name: string): Submodule | undefined {
  return submodules.find((each) => name.startsWith(`${each.name}/`));
}
