import { constants, copyFile, link, mkdir, open, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { renamePatiently } from './rename';
import { uniqueName } from './unique-name';

interface WriteOptions {
  mode?: number;
  /** False skips the wait for the disk, for a file that a power cut may take. */
  durable?: boolean;
  /** Fails if the file is there already. */
  isNew?: boolean;
}

/** Readers see the old content or the new, never a part. A failure leaves the old content. */
export async function writeAtomically(
  path: string,
  content: string | Uint8Array | AsyncIterable<string | Uint8Array>,
  { mode = 0o600, durable = true, isNew = false }: WriteOptions = {},
): Promise<void> {
  const folder = dirname(path);
  const firstMade = await mkdir(folder, { recursive: true, mode: 0o700 });
  const temporary = join(folder, `.${uniqueName(12)}.tmp`);
  try {
    const file = await open(temporary, 'wx', mode);
    try {
      await writeFile(file, content);
      if (durable) await file.sync();
    } finally {
      await file.close();
    }
    await (isNew ? linkAsNew(temporary, path) : renamePatiently(temporary, path));
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => {});
    throw error;
  }
  if (!durable) return;
  // A new folder is an entry in its parent, and a power cut could take that with all that is in it.
  const top = firstMade ? dirname(firstMade) : folder;
  for (let each = folder; ; each = dirname(each)) {
    await syncFolder(each);
    if (each.length <= top.length) return;
  }
}

export function writeJson(path: string, value: unknown, options?: WriteOptions): Promise<void> {
  return writeAtomically(path, `${JSON.stringify(value, null, 2)}\n`, options);
}

/** For generated files that running agents may be watching. */
export async function writeIfChanged(path: string, content: string, mode?: number): Promise<void> {
  if ((await readFile(path, 'utf8').catch(() => undefined)) !== content) {
    await writeAtomically(path, content, { mode, durable: false });
  }
}

async function linkAsNew(temporary: string, path: string): Promise<void> {
  // Some file systems have no hard links.
  await link(temporary, path).catch(() => copyFile(temporary, path, constants.COPYFILE_EXCL));
  await rm(temporary);
}

async function syncFolder(path: string): Promise<void> {
  // Windows cannot open a folder, and commits a rename by itself.
  if (process.platform === 'win32') return;
  const folder = await open(path, 'r');
  try {
    await folder.sync();
  } finally {
    await folder.close();
  }
}
