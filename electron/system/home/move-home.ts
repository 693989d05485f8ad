import { createReadStream, existsSync, statSync } from 'node:fs';
import { chmod, mkdir, readdir, readlink, rm, rmdir, stat, symlink, utimes } from 'node:fs/promises';
import { join, resolve, sep } from 'node:path';
import { messageOf } from '@shared/errors';
import { writeAtomically, writeJson } from '../files/atomic-file';
import { digestOfFile } from '../files/digest';
import { checkFolder, isInside, listFolder } from '../files/files';
import { readJsonc } from '../files/jsonc';
import { renamePatiently } from '../files/rename';
import { canonicalPath, forwardingPath, type Home } from './home';

/** What file managers and file systems leave in a folder that people think of as empty. */
const LITTER =
  /^(\.DS_Store|\._.*|\.localized|\.directory|\.Trash(es|-\d+)|\.Spotlight-V100|\.fseventsd|\.TemporaryItems|Icon\r|Thumbs\.db|desktop\.ini|lost\+found|\$RECYCLE\.BIN|System Volume Information)$/i;
/** Sockets and locks, which mean something only to a running app. */
const TRANSIENT = /^(run|electron[\\/]Singleton\w+)$/;
/** What the user wrote is never taken for a path. */
const PROSE = new Set(['text', 'title', 'sentMessages']);

async function checkTarget(from: string, to: string): Promise<string[]> {
  if (isInside(from, to))
    throw new Error(`${to} is ${from === to ? 'the data folder itself' : 'inside the data folder itself'}.`);
  if (!existsSync(to)) return [];
  await checkFolder(to);
  const names = await readdir(to);
  const kept = names.find((name) => !LITTER.test(name));
  if (kept) throw new Error(`${to} is not empty: it holds ${kept}.`);
  return names;
}

async function copyVerified(from: string, to: string, signal: AbortSignal | undefined, inner = ''): Promise<void> {
  for (const entry of await readdir(join(from, inner), { withFileTypes: true })) {
    if (signal?.aborted) throw new Error('It was cancelled.');
    const name = join(inner, entry.name);
    const [source, target] = [join(from, name), join(to, name)];
    if (TRANSIENT.test(name) || (!inner && LITTER.test(name))) continue;
    if (entry.isDirectory()) await mkdir(target, { mode: 0o700 }).then(() => copyVerified(from, to, signal, name));
    else if (entry.isSymbolicLink()) await symlink(await readlink(source), target);
    else if (entry.isFile()) {
      const { mode, atime, mtime } = await stat(source);
      await writeAtomically(target, createReadStream(source), { mode });
      await utimes(target, atime, mtime);
      if ((await digestOfFile(source)) !== (await digestOfFile(target)))
        throw new Error(`The copy of ${source} differs from it.`);
    } else throw new Error(`${source} is not a plain file.`);
  }
}

/** Gives whether it could: not between two disks. */
async function renameOnto(from: string, to: string, litter: string[]): Promise<boolean> {
  if (statSync(from).dev !== statSync(to).dev) return false;
  try {
    for (const name of litter) await renamePatiently(join(to, name), join(from, name));
    await rmdir(to);
    await renamePatiently(from, to);
    return true;
  } catch {
    await mkdir(to, { recursive: true, mode: 0o700 });
    return false;
  }
}

function movedPaths(value: unknown, from: string, to: string): unknown {
  if (typeof value === 'string')
    return value === from || value.startsWith(from + sep) ? to + value.slice(from.length) : value;
  if (Array.isArray(value)) return value.map((each) => movedPaths(each, from, to));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, each]) => [key, PROSE.has(key) ? each : movedPaths(each, from, to)]),
  );
}

async function updateStoredPaths(from: string, to: string): Promise<void> {
  const runs = (await listFolder(join(to, 'runs'))).map((id) => join('runs', id, 'run.json'));
  for (const path of ['sessions.json', 'settings.json', ...runs].map((name) => join(to, name))) {
    // One that is missing or damaged is the app's to report.
    const stored = await readJsonc(path).catch(() => undefined);
    const moved = movedPaths(stored, from, to);
    if (JSON.stringify(moved) !== JSON.stringify(stored)) await writeJson(path, moved);
  }
}

/** Moves a data folder that nothing is using, and leaves word of where it went. `prepare` runs once the target has passed its checks. */
export async function moveHome(
  home: Home,
  target: string,
  prepare: () => Promise<void>,
  signal?: AbortSignal,
): Promise<{ path: string; how: 'renamed' | 'copied' }> {
  const [from, to] = [home.root, canonicalPath(resolve(target))];
  const litter = await checkTarget(from, to);
  await prepare();
  await mkdir(from, { recursive: true, mode: 0o700 });
  const created = await mkdir(to, { recursive: true, mode: 0o700 });
  const pending = `${forwardingPath(from)}.tmp`;
  let isRenamed = false;
  try {
    // First, so that a move that could not be recorded is never made.
    await writeAtomically(pending, `${to}\n`);
    isRenamed = await renameOnto(from, to, litter);
    if (!isRenamed) await copyVerified(from, to, signal);
  } catch (error) {
    const copied = created
      ? [created]
      : (await readdir(to)).filter((name) => !litter.includes(name)).map((name) => join(to, name));
    for (const path of [...copied, pending]) await rm(path, { recursive: true, force: true });
    throw new Error(`${messageOf(error)} The data folder is still ${from}.`);
  }
  await rm(forwardingPath(to), { force: true });
  await renamePatiently(pending, forwardingPath(from));
  await chmod(to, 0o700).catch(() => {});
  await updateStoredPaths(from, to);
  return { path: to, how: isRenamed ? 'renamed' : 'copied' };
}
