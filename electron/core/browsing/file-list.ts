// Which files Files has: those that git tracks or would track, in a checkout and in its submodules.
import { isUtf8 } from 'node:buffer';
import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import type { Checkout } from '../../git/checkout';
import { pathOf } from '../../git/names';

export const UNTRACKED = ['--others', '--exclude-standard'];
const ALL = ['--cached', '--deduplicate', ...UNTRACKED];

/** Without this, git would read `*` or `:(top)` in a file's name as a pattern. */
export const LITERAL_PATHS = { GIT_LITERAL_PATHSPECS: '1' };

export async function listedBy({ look }: Checkout, options: string[]): Promise<string[]> {
  const output = await look.bytes(['ls-files', '-z', ...options], { variables: LITERAL_PATHS });
  const paths = isUtf8(output) ? output.toString().split('\0') : output.toString('latin1').split('\0').map(pathOf);
  // A repository that is not tracked is listed as a folder.
  return paths.filter((path) => path && !path.endsWith('/'));
}

/** The submodules that are directly in a checkout, by their paths. */
export function submodulePathsOf({ submodules }: Checkout): string[] {
  return submodules.filter(({ isNested }) => !isNested).map(({ name }) => pathOf(name));
}

export async function listFiles(checkout: Checkout): Promise<string[]> {
  const [listed, deleted] = await Promise.all([listedBy(checkout, ALL), listedBy(checkout, ['--deleted'])]);
  const submodules = submodulePathsOf(checkout);
  const leftOut = new Set([...deleted, ...submodules]);
  const lists = [leftOut.size > 0 ? listed.filter((path) => !leftOut.has(path)) : listed];
  for (const folder of submodules) {
    const inner = await listFiles(await checkout.open(join(checkout.root, folder)));
    lists.push(inner.map((path) => `${folder}/${path}`));
  }
  return lists.flat();
}

export async function isListed(checkout: Checkout, path: string): Promise<boolean> {
  const folder = submodulePathsOf(checkout).find((each) => path.startsWith(`${each}/`));
  if (folder) return isListed(await checkout.open(join(checkout.root, folder)), path.slice(folder.length + 1));
  return (await listedBy(checkout, [...ALL, '--', path])).includes(path);
}

/** Git goes on listing a tracked file after one of its folders has been replaced by a link, which may lead anywhere. */
export async function isBehindLink(root: string, path: string): Promise<boolean> {
  const [top, folder] = await Promise.all([realpath(root), realpath(join(root, path, '..')).catch(() => undefined)]);
  return folder !== join(top, path, '..');
}
