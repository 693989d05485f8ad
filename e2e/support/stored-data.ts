import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { repository, type Sandbox } from './sandbox';

/**
 * Data folders as releases wrote them, with `/sandbox` for the folder that they were written under, and `dot-git` for
 * `.git`, which git cannot hold. Never change one.
 */
const FIXTURES = join(repository, 'e2e', 'fixtures', 'data');

/** The folders that are named by a digest of a path, and that path. */
const NAMED_BY_PATH = { checkouts: '/home/bakery.worktrees/till', snapshots: '/home/bakery/.git' };

export function unpackDataFolder(version: string, sandbox: Sandbox): void {
  cpSync(join(FIXTURES, version), sandbox.data(), { recursive: true });
  for (const name of readdirSync(sandbox.data(), { recursive: true, encoding: 'utf8' })) {
    const path = sandbox.data(name);
    if (/(\.json|gitdir|dot-git)$/.test(name))
      writeFileSync(path, sandbox.read(path).replaceAll('/sandbox', sandbox.root));
    if (name.endsWith('dot-git')) renameSync(path, path.replace(/dot-git$/, '.git'));
  }
  for (const [parent, path] of Object.entries(NAMED_BY_PATH)) {
    const folderUnder = (root: string): string =>
      sandbox.data(parent, createHash('sha256').update(`${root}${path}`).digest('hex').slice(0, 16));
    if (existsSync(folderUnder('/sandbox'))) renameSync(folderUnder('/sandbox'), folderUnder(sandbox.root));
  }
}
