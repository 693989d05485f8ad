import { constants } from 'node:fs';
import { chmod, lstat, mkdir, open, readdir, readFile, realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isAbsolute, relative, sep } from 'node:path';
import { codeOf } from '@shared/errors';
import { formatBytes } from '@shared/limits';
import type { z } from 'zod';

/** The visible names in a folder; none if it doesn't exist. */
export async function listFolder(path: string): Promise<string[]> {
  try {
    return (await readdir(path)).filter((name) => !name.startsWith('.'));
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return [];
    throw error;
  }
}

export async function exists(path: string): Promise<boolean> {
  return Boolean(await stat(path).catch(() => undefined));
}

/** A file's text; empty if the file is missing or cannot be read. */
export function readOrEmpty(path: string, encoding: BufferEncoding = 'utf8'): Promise<string> {
  return readFile(path, encoding).catch(() => '');
}

export async function checkFolder(dir: string): Promise<void> {
  const entry = await stat(dir).catch(() => undefined);
  if (!entry) throw new Error(`The folder ${dir} does not exist.`);
  if (!entry.isDirectory()) throw new Error(`${dir} is a file, not a folder.`);
}

export async function resolveFolder(dir: string): Promise<string> {
  await checkFolder(dir);
  return realpath(dir);
}

/** A path as people write it, with `~` for their home folder. */
export function expandHome(path: string, home: string = homedir()): string {
  return path.replace(/^~(?=[\\/]|$)/, () => home);
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

export function parseJson<T>(text: string, schema: z.ZodType<T>, options?: { jitless: boolean }): T | undefined {
  try {
    return schema.safeParse(JSON.parse(text), options).data;
  } catch {
    return undefined;
  }
}

/** For a file that another program keeps: missing, half-written and unrecognised all read as nothing. */
export async function readJson<T>(path: string, schema: z.ZodType<T>): Promise<T | undefined> {
  // Compiling a schema costs `webpane` more than it saves on one small file.
  return parseJson(await readOrEmpty(path), schema, { jitless: true });
}

/** Reads a plain file, refusing symlinks, devices, pipes and anything past `maxBytes`. */
export async function readRegularFile(path: string, maxBytes: number): Promise<Buffer> {
  const refuse = (reason: string): never => {
    throw new Error(`${path} ${reason}.`);
  };
  const entry = await lstat(path).catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return refuse('does not exist');
    throw error;
  });
  if (entry.isSymbolicLink()) refuse('is a symbolic link; name the file itself');
  if (!entry.isFile()) refuse(entry.isDirectory() ? 'is a folder, not a file' : 'is not a regular file');

  // The flags and the second look hold even if it is swapped for a link or a pipe meanwhile.
  const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const opened = await file.stat();
    if (!opened.isFile()) refuse('is not a regular file');
    if (opened.size > maxBytes) refuse(`is ${formatBytes(opened.size)}, over the limit of ${formatBytes(maxBytes)}`);
    const { buffer, bytesRead } = await file.read(Buffer.alloc(opened.size), 0, opened.size, 0);
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}

/**
 * Makes a folder that only this user can enter. A link, someone else's folder, or one that others could write in is
 * refused. One that has only become readable, as a restored backup's may, is closed again.
 */
export async function ensurePrivateFolder(path: string): Promise<void> {
  await mkdir(path, { recursive: true, mode: 0o700 });
  const entry = await lstat(path);
  const isOurs = process.getuid === undefined || (entry.uid === process.getuid() && (entry.mode & 0o022) === 0);
  if (!entry.isDirectory() || !isOurs) throw new Error(`${path} is not a folder that is private to this user.`);
  if (entry.mode & 0o077) await chmod(path, 0o700);
}
