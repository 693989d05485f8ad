import { readdir } from 'node:fs/promises';
import { isAbsolute, join, posix } from 'node:path';
import { exists, isInside } from '../../system/files/files';

const DEEPEST_APP = 4;
const MOST_FOLDERS = 2000;

/** The folders in which an app may be, from `root` and nearest first. A checkout inside this one is not searched. */
async function foldersIn(root: string): Promise<string[]> {
  const folders: string[] = [];
  const waiting = ['.'];
  for (const folder of waiting) {
    const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(() => []);
    if (folder !== '.' && entries.some(({ name }) => name === '.git')) continue;
    if (folders.push(folder) === MOST_FOLDERS) break;
    if (folder.split('/').length === DEEPEST_APP) continue;
    for (const entry of entries)
      if (entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name)) waiting.push(posix.join(folder, entry.name));
  }
  return folders;
}

/**
 * A development server names a file from its own folder, and this gives the path from the checkout's top. If several
 * apps have such a file, it is the one in `serverFolder`. If that does not settle it, the path stays as it is.
 */
export async function pathInCheckout(root: string, file: string, serverFolder?: string): Promise<string> {
  if (isAbsolute(file)) return file;
  const paths = new Set((await foldersIn(root)).map((folder) => posix.join(folder, file)));
  const found: string[] = [];
  for (const path of paths) if (isInside(root, join(root, path)) && (await exists(join(root, path)))) found.push(path);
  const served = found.find((path) => serverFolder && join(root, path) === join(serverFolder, file));
  return served ?? (found.length === 1 ? found[0] : undefined) ?? file;
}
