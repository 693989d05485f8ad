// Puts a commit's files in a folder of our own, with a git folder that borrows the repository's objects.
import { constants } from 'node:fs';
import { chmod, copyFile, cp, lstat, mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Checkout } from '../git/checkout';
import type { Git } from '../git/git';
import { lfsPathOf, pointersAmong } from '../git/lfs';
import { fileAt } from '../git/names';
import { PROGRAM_MODE } from '../git/stand-in';
import { exists } from '../system/files/files';
import { removeFolder } from './folders';

/** The repository's own rules for which files count and how they are written. None names a program. */
const COPIED_FILES = ['info/exclude', 'info/attributes', 'shallow'];
const COPIED_SETTINGS = ['core.autocrlf', 'core.eol', 'core.excludesfile', 'core.attributesfile', 'core.symlinks'];

export interface TrackedFile {
  mode: string;
  id: string;
  name: string;
}

export interface Filling {
  /** The checkout, or the submodule, whose objects and rules are borrowed. */
  source: Checkout;
  /** The folders of objects that the commit may be in. */
  borrowed: string[];
  dir: string;
  /** Our record of the files there. It lies outside `dir`, where no check changes it. */
  index: string;
  commit: string;
}

/** Git in the folder, with none of the user's hooks or filters. Its folders are named, so that it finds no other. */
export function gitIn({ source, dir, index }: Pick<Filling, 'source' | 'dir' | 'index'>): Git {
  return source.look
    .in(dir)
    .withSettings({ 'core.sparseCheckout': 'false', 'core.ignoreStat': 'false', 'submodule.recurse': 'false' })
    .withVariables({
      GIT_DIR: join(dir, '.git'),
      GIT_WORK_TREE: dir,
      GIT_INDEX_FILE: index,
      GIT_OBJECT_DIRECTORY: join(dir, '.git', 'objects'),
      GIT_DEFAULT_REF_FORMAT: 'files',
    });
}

/** It is made anew each time, so that no hook, setting or lock that a check has left there lasts. */
async function makeGitFolder(filling: Filling): Promise<void> {
  const { source, borrowed, dir, commit } = filling;
  const [git, folder] = [gitIn(filling), join(dir, '.git')];
  // A check may have put a link in the folder's place, which would lead git elsewhere.
  if (!(await lstat(dir).catch(() => undefined))?.isDirectory()) await rm(dir, { force: true });
  await removeFolder(folder);
  await mkdir(join(folder, 'objects', 'info'), { recursive: true });
  const [refs] = await Promise.all([
    source.look.bytes(['for-each-ref', '--format=%(objectname) %(refname)', 'refs/heads', 'refs/remotes', 'refs/tags']),
    git.bytes(['init', '--quiet', '--template=', `--object-format=${commit.length === 40 ? 'sha1' : 'sha256'}`]),
  ]);
  // A check may ask git for a version's tag, or for what differs from the base.
  await writeFile(join(folder, 'packed-refs'), refs);
  await writeFile(join(folder, 'objects', 'info', 'alternates'), borrowed.map((each) => `${each}\n`).join(''));
  await writeFile(join(folder, 'HEAD'), `${commit}\n`);
  for (const name of COPIED_FILES)
    if (await exists(join(source.commonDir, name)))
      await cp(join(source.commonDir, name), join(folder, name), { dereference: true });
  for (const [key, value] of source.settings)
    if (COPIED_SETTINGS.includes(key)) await git.bytes(['config', key, value]);
}

/** With `pathspec`, only the files that match it. */
export async function trackedIn(git: Git, ...pathspec: string[]): Promise<TrackedFile[]> {
  return (await git.fields(['ls-files', '--stage', '-z', '--', ...pathspec])).map((field) => {
    const [mode = '', id = ''] = field.split(' ', 2);
    return { mode, id, name: field.slice(field.indexOf('\t') + 1) };
  });
}

/** Afterwards the folder has exactly the commit's files, and those that git ignores. Only what differs is written. */
export async function fillFolder(filling: Filling): Promise<void> {
  const { dir, index, commit } = filling;
  const git = gitIn(filling);
  await makeGitFolder(filling);
  await git.bytes(['read-tree', '--reset', '-u', commit]);
  // Twice forced, to take a nested repository too.
  await git.bytes(['clean', '-ffd', '--quiet']);
  await cp(index, join(dir, '.git', 'index'), { preserveTimestamps: true });
}

/** Copies the files of Git LFS over their pointers. Gives the names of those that have never been downloaded. */
export async function fillLfsFiles(filling: Filling): Promise<string[]> {
  const { source, dir } = filling;
  const git = gitIn(filling);
  const files = (await trackedIn(git, ':(attr:filter=lfs)')).filter(({ mode }) => mode.startsWith('100'));
  const pointers = await pointersAmong(
    { ...source, look: git },
    files.map(({ id }) => id),
  );
  const missing: string[] = [];
  for (const { mode, id, name } of files) {
    const pointer = pointers.get(id);
    if (!pointer) continue;
    if (await exists(lfsPathOf(source, pointer))) {
      await copyFile(lfsPathOf(source, pointer), fileAt(dir, name), constants.COPYFILE_FICLONE);
      await chmod(fileAt(dir, name), mode === PROGRAM_MODE ? 0o755 : 0o644);
    } else missing.push(name);
  }
  return missing;
}
