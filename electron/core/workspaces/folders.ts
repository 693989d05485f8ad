import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { LIMITS } from '@shared/limits';
import ignore, { type Ignore } from 'ignore';
import { decodeText } from '../../system/files/text-encoding';

const ALWAYS_SKIPPED = /^(\..*|node_modules|__pycache__)$/;

interface Visit {
  /** Relative to the workspace, with "/" after each part. */
  path: string;
  depth: number;
  rules: { base: string; matcher: Ignore }[];
}

/** The folders under a workspace, nearest first, without those that git ignores. */
export async function listSubfolders(workspace: string): Promise<{ folders: string[]; isCut: boolean }> {
  const folders: string[] = [];
  const visits: Visit[] = [{ path: '', depth: 1, rules: [] }];
  for (const { path, depth, rules: inherited } of visits) {
    const entries = await readdir(join(workspace, path), { withFileTypes: true }).catch(() => []);
    const own = await readFile(join(workspace, path, '.gitignore')).catch(() => undefined);
    const rules = own ? [...inherited, { base: path, matcher: ignore().add(decodeText(own)) }] : inherited;
    const names = entries
      .filter((entry) => entry.isDirectory() && !ALWAYS_SKIPPED.test(entry.name))
      .map(({ name }) => name);
    for (const name of names.sort((a, b) => a.localeCompare(b))) {
      const child = `${path}${name}/`;
      if (rules.some(({ base, matcher }) => matcher.ignores(child.slice(base.length)))) continue;
      if (folders.length === LIMITS.pickerEntries) return { folders, isCut: true };
      folders.push(path + name);
      if (depth < LIMITS.pickerDepth) visits.push({ path: child, depth: depth + 1, rules });
    }
  }
  return { folders, isCut: false };
}
