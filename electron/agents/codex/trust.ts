// Codex asks whether to trust each new worktree, even of a repository that the user has told it to trust.
import { realpath } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { z } from 'zod';
import { gitFolderOf, gitRootOf } from '../../git/git-folder';
import { isInside, readOrEmpty } from '../../system/files/files';

const Config = z.object({ projects: z.record(z.string(), z.object({ trust_level: z.string().optional() })) });

/** Any folder can name a repository in a `.git` file, so the repository must name this worktree too. */
async function repositoryOf(worktree: string): Promise<string | undefined> {
  const own = await gitFolderOf(worktree);
  const common = dirname(dirname(own));
  if (basename(dirname(own)) !== 'worktrees' || basename(common) !== '.git') return undefined;
  const named = resolve(own, (await readOrEmpty(join(own, 'gitdir'))).trim());
  return (await realpath(named)) === join(worktree, '.git') ? realpath(dirname(common)) : undefined;
}

async function trustedWorktree(dir: string, home: string): Promise<string | undefined> {
  const worktree = await gitRootOf(dir);
  const repository = worktree && (await repositoryOf(worktree));
  if (!repository) return undefined;
  const { projects } = Config.parse(parseToml(await readOrEmpty(join(home, 'config.toml'))));
  // What the user has said of the worktree itself stands.
  const isDecided = Object.keys(projects).some((path) => isInside(worktree, path) && isInside(path, dir));
  return !isDecided && projects[repository]?.trust_level === 'trusted' ? worktree : undefined;
}

/** The flags that carry a repository's trust over to its worktree, for one launch. In any doubt there are none, and Codex asks. */
export async function trustFlags(dir: string, codexHome: string): Promise<string[]> {
  const worktree = await realpath(dir)
    .then((real) => trustedWorktree(real, codexHome))
    .catch(() => undefined);
  // As a table, because a dotted key would be split at any dot in the path.
  return worktree ? ['-c', `projects={${JSON.stringify(worktree)}={trust_level="trusted"}}`] : [];
}
