import { createReadStream, lstatSync } from 'node:fs';
import { readdir, stat, utimes } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { writeAtomically } from '../system/files/atomic-file';
import { digestOfFile } from '../system/files/digest';
import { exists } from '../system/files/files';
import type { StoreFile } from './history-store';

/** The files at or under these paths of a store. Anything that a copy would not preserve is refused. */
export async function filesUnder(root: string, paths: string[]): Promise<StoreFile[]> {
  const files: StoreFile[] = [];
  for (const path of paths) {
    const entry = lstatSync(path, { throwIfNoEntry: false });
    if (entry?.isFile()) files.push({ name: relative(root, path).replaceAll(sep, '/'), path });
    else if (entry?.isDirectory()) {
      const inside = (await readdir(path)).sort().map((name) => join(path, name));
      files.push(...(await filesUnder(root, inside)));
    } else if (entry) throw new Error(`${path} is a link or a device, which an archive cannot hold.`);
  }
  return files;
}

/** An archive is anybody's file, so it may write only where its own conversations are kept. */
export function checkBelonging(files: StoreFile[], belongs: (name: string) => boolean): void {
  const stranger = files.find(({ name }) => !belongs(name));
  if (stranger) throw new Error(`The archive holds ${stranger.name}, which is no part of its conversation.`);
}

async function isStartOf(existing: string, whole: string): Promise<boolean> {
  const { size } = await stat(existing);
  return size === 0 || (await digestOfFile(existing)) === (await digestOfFile(whole, size));
}

async function mayReplace(existing: string, { path, mayBeRewritten }: StoreFile): Promise<boolean> {
  if (mayBeRewritten && (await stat(path)).mtimeMs > (await stat(existing)).mtimeMs) return true;
  return isStartOf(existing, path);
}

/**
 * Puts files back under `root`, in order. One that is there already is replaced only by a later or longer copy of
 * itself, and any other difference stops everything before the first write.
 */
export async function restoreFiles(root: string, files: StoreFile[]): Promise<void> {
  for (const file of files) {
    const target = join(root, file.name);
    if ((await exists(target)) && !(await mayReplace(target, file))) {
      throw new Error(
        `${target} is already there, and differs from the copy that would replace it. Nothing was changed.`,
      );
    }
  }
  for (const { name, path } of files) {
    await writeAtomically(join(root, name), createReadStream(path));
    const { mtime } = await stat(path);
    await utimes(join(root, name), mtime, mtime);
  }
}
