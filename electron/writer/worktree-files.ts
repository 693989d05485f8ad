import { constants, existsSync } from 'node:fs';
import { copyFile, lstat, mkdir, readFile, realpath, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf } from '@shared/errors';
import { nameFiles } from '@shared/task';
import ignore from 'ignore';
import type { Checkout } from '../git/checkout';
import { pathOf } from '../git/names';
import { INCLUDE_FILE, mainCheckoutOf } from '../git/set-up-guess';
import { statusOf } from '../git/worktrees';
import { isInside } from '../system/files/files';
import { decodeText } from '../system/files/text-encoding';

/** As in Claude Code: a bare `.env` must not reach into node_modules, so an ignored folder has to be named. */
function namesFolder(pattern: string, folder: string): boolean {
  const [wanted, own] = [pattern.replace(/^\//, '').split('/'), folder.split('/').slice(0, -1)];
  if (wanted[0] === '**') return own.includes(wanted[1] ?? '');
  const above = wanted.slice(0, Math.min(own.length, wanted.length - 1));
  return (
    above.length > 0 &&
    ignore({ ignorecase: false })
      .add(`/${above.join('/')}`)
      .ignores(folder)
  );
}

async function includedIn(main: Checkout): Promise<string[]> {
  const bytes = await readFile(join(main.root, INCLUDE_FILE));
  const patterns = decodeText(bytes).split(/\r\n?|\n/);
  const wanted = ignore({ ignorecase: false }).add(patterns);
  const found: string[][] = [];
  for (const path of (await statusOf(main)).ignored) {
    const isEntered = path.endsWith('/') && (wanted.ignores(path) || patterns.some((each) => namesFolder(each, path)));
    const inside = isEntered && (await main.look.fields(['ls-files', '--others', '-z', '--', `:(literal)${path}`]));
    found.push(inside ? inside.map(pathOf) : [path]);
  }
  return found.flat().filter((path) => !path.endsWith('/') && wanted.ignores(path));
}

export async function copyInto(top: string, root: string, path: string, { replaces = false } = {}): Promise<void> {
  if (!(await lstat(join(root, path))).isFile()) throw new Error('It is a link.');
  let existing = dirname(join(top, path));
  while (!existsSync(existing)) existing = dirname(existing);
  if (!isInside(await realpath(top), await realpath(existing))) throw new Error('A link leads out of the worktree.');
  await mkdir(dirname(join(top, path)), { recursive: true });
  if (replaces) await rm(join(top, path), { force: true });
  await copyFile(join(root, path), join(top, path), constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
}

/** The files of `.worktreeinclude`, or if there is none the `agreed` ones, and the checkout that has them. */
export async function filesToCopy(origin: Checkout, agreed: string[]): Promise<{ root: string; paths: string[] }> {
  const main = await mainCheckoutOf(origin);
  const isThere = (path: string): boolean => existsSync(join(main.root, path));
  return { root: main.root, paths: isThere(INCLUDE_FILE) ? await includedIn(main) : agreed.filter(isThere) };
}

/** Gives a new worktree its ignored files. It overwrites nothing. */
export async function copyIncluded(origin: Checkout, top: string, agreed: string[]): Promise<void> {
  const { root, paths } = await filesToCopy(origin, agreed);
  const failures: string[] = [];
  for (const path of paths)
    await copyInto(top, root, path).catch((error: unknown) => failures.push(`${path} (${messageOf(error)})`));
  if (failures.length > 0) throw new Error(nameFiles(failures));
}
