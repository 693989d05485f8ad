// Works out the edits that save files of Recto's own among the user's.
import { existsSync } from 'node:fs';
import { basename, dirname, relative, sep } from 'node:path';
import { Refusal } from '@shared/errors';
import { gitRootOf } from '../git/git-folder';
import { nameOf } from '../git/names';
import { isInside } from '../system/files/files';
import { canonicalPath } from '../system/home/home';
import type { FileEdit, FilePlan } from './file-edits';
import { Survey, usualMode } from './file-states';
import { digestOf } from './kept-bytes';

export interface SavedFile {
  /** If it is a link, the file that it leads to is written. */
  path: string;
  text: string;
  /** The bytes that `text` was made from. With none, the file must not exist. */
  replaces?: Uint8Array;
}

export async function planSave(files: SavedFile[]): Promise<{ root: string; subject: string; plan: FilePlan }> {
  const paths = files.map(({ path }) => canonicalPath(path));
  let folder = dirname(paths[0] ?? '');
  while (!existsSync(folder) || !paths.every((path) => isInside(folder, path))) folder = dirname(folder);
  const root = (await gitRootOf(folder)) ?? folder;
  const edits: FileEdit[] = [];
  for (const [at, { path, text, replaces }] of files.entries()) {
    const name = nameOf(relative(root, paths[at] ?? '').replaceAll(sep, '/'));
    const seen = await new Survey(root).stateOf(name);
    if (seen && !replaces) throw new Refusal(`${path} already exists, and was left as it is.`);
    if (replaces && (seen?.type !== 'file' || seen.digest !== digestOf(replaces)))
      throw new Refusal(`${path} was edited just now, and was left as it is. Try again.`);
    const mode = seen?.type === 'file' ? seen.mode : usualMode(false);
    edits.push({ name, seen, to: { type: 'file', mode, content: Buffer.from(text) } });
  }
  return { root, subject: files.map(({ path }) => basename(path)).join(' and '), plan: { edits } };
}
