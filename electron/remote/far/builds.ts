// On a host, each build of Recto that a computer has sent is a folder in `remote/`.

import { readFile, rm, stat, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { DAY_MS } from '@shared/limits';
import { listFolder } from '../../system/files/files';
import { entryScript } from '../../system/home/runtime';
import { processDetails } from '../../system/processes/process-details';
import { listProcesses } from '../../system/processes/process-list';

/** In `remote/`: the data folder was made by a computer that connected, and is nobody else's. */
export const CREATED_MARK = 'created';
const UNUSED_MS = 30 * DAY_MS;

export interface Build {
  version: string;
  installedAt: number;
}

function ownBuildFolder(): string {
  return dirname(entryScript('recto'));
}

export async function ownBuild(): Promise<Build> {
  return { version: __APP_VERSION__, installedAt: (await stat(entryScript('recto'))).mtimeMs };
}

/** By version, then by when it was sent, so that two computers with different builds never replace each other's in turn. */
export function isLaterBuild(one: Build, other: Build): boolean {
  return (one.version.localeCompare(other.version, 'en', { numeric: true }) || one.installedAt - other.installedAt) > 0;
}

export async function noteUse(): Promise<void> {
  await utimes(ownBuildFolder(), new Date(), new Date());
}

/** Removes the builds that no computer has used for a month, and that nothing runs from. */
export async function sweepBuilds(): Promise<void> {
  const parent = dirname(ownBuildFolder());
  for (const folder of (await listFolder(parent)).map((name) => join(parent, name))) {
    const isBuild = await readFile(join(folder, 'node')).then(Boolean, () => false);
    if (!isBuild || folder === ownBuildFolder() || Date.now() - (await stat(folder)).mtimeMs < UNUSED_MS) continue;
    const lines = await Promise.all((await listProcesses()).map(({ pid }) => processDetails.commandLineOf(pid)));
    if (!lines.some((words) => words.join(' ').includes(folder))) await rm(folder, { recursive: true });
  }
}
