// Measures, copies, moves and removes whole folders. None of this follows a link or a junction.
import { constants, existsSync } from 'node:fs';
import { chmod, copyFile, lstat, mkdir, open, readdir, readlink, rm, symlink, utimes } from 'node:fs/promises';
import { codeOf } from '@shared/errors';
import { permissionsOf } from '../git/file-stats';
import { fileAt } from '../git/names';
import { renamePatiently } from '../system/files/rename';
import { forEachFile } from './file-states';

/** Gives each folder under `top`, itself first, with the names of what else is in it. `enter` runs before it is read. */
async function* walk(top: string, enter?: (folder: Buffer) => Promise<void>): AsyncGenerator<[string, string[]]> {
  const folders = [''];
  for (const folder of folders) {
    await enter?.(fileAt(top, folder));
    const entries = await readdir(fileAt(top, folder), { withFileTypes: true, encoding: 'latin1' });
    for (const entry of entries) if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`);
    yield [folder, entries.filter((entry) => !entry.isDirectory()).map(({ name }) => folder + name)];
  }
}

/** Stops counting once the size is past `limit`. A folder that cannot be read counts as past it. */
export async function sizeOfFolder(top: string, limit: number): Promise<number> {
  let bytes = 0;
  try {
    for await (const [, names] of walk(top)) {
      const all = await Promise.all(names.map((name) => lstat(fileAt(top, name)).catch(() => undefined)));
      bytes += all.reduce((sum, stats) => sum + (stats?.size ?? 0), 0);
      if (bytes > limit) break;
    }
  } catch (error) {
    if (codeOf(error) === 'EACCES') return Number.POSITIVE_INFINITY;
    if (codeOf(error) !== 'ENOENT') throw error;
  }
  return bytes;
}

export async function removeFolder(top: string): Promise<void> {
  await rm(top, { recursive: true, force: true }).catch(async (error: unknown) => {
    if (codeOf(error) !== 'EACCES') throw error;
    // Some tools, such as Go's, make their folders read-only.
    for await (const _ of walk(top, (folder) => chmod(folder, 0o700)));
    await rm(top, { recursive: true, force: true });
  });
}

async function copyEntry(from: Buffer, to: Buffer): Promise<void> {
  const stats = await lstat(from);
  if (stats.isSymbolicLink()) return symlink(await readlink(from, 'buffer'), to);
  // A socket or a pipe holds no bytes.
  if (!stats.isFile()) return;
  await copyFile(from, to, constants.COPYFILE_FICLONE);
  await utimes(to, stats.atimeMs / 1000, stats.mtimeMs / 1000);
  // Windows syncs only a file that is open for writing, and a read-only one cannot be opened so.
  const file = await open(to, process.platform === 'win32' && stats.mode & 0o200 ? 'r+' : 'r');
  await file.sync().finally(() => file.close());
}

/** `to` appears only once it is whole. */
export async function copyFolder(from: string, to: string): Promise<void> {
  const part = `${to}.recto-part`;
  await removeFolder(part);
  try {
    const folders: string[] = [];
    for await (const [folder, names] of walk(from)) {
      await mkdir(fileAt(part, folder), { recursive: true, mode: 0o700 });
      folders.unshift(folder);
      await forEachFile(names, (name) => copyEntry(fileAt(from, name), fileAt(part, name)));
    }
    for (const folder of folders) await chmod(fileAt(part, folder), permissionsOf(await lstat(fileAt(from, folder))));
    await renamePatiently(part, to);
  } catch (error) {
    await removeFolder(part);
    throw error;
  }
}

function asideOf(from: string): string {
  return `${from}.recto-moving`;
}

/** `to` must not exist. Call `settleMove` afterwards, whether this succeeds, fails or is cut off. */
export async function moveFolder(from: string, to: string): Promise<void> {
  await renamePatiently(from, to).catch(async (error: unknown) => {
    if (codeOf(error) !== 'EXDEV') throw error;
    // Out of the way first, so that nothing writes in it while it is copied to the other disk.
    await renamePatiently(from, asideOf(from));
    await copyFolder(asideOf(from), to);
  });
}

/** Finishes a move, or takes it back if it is not whole. */
export async function settleMove(from: string, to: string): Promise<void> {
  const aside = asideOf(from);
  if (!existsSync(aside)) return;
  if (existsSync(to)) return removeFolder(aside);
  await removeFolder(`${to}.recto-part`);
  await renamePatiently(aside, from);
}
