// The journal as the user sees it: a write with its undos and redos is one row.
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { posix } from 'node:path';
import { Refusal } from '@shared/errors';
import type { Write } from '@shared/writes';
import { fileAt, pathOf } from '../git/names';
import type { FileState } from './file-states';
import { removeFolder } from './folders';
import type { Entry } from './journal';
import { KEPT_WORKTREE } from './removal';
import { makeFile } from './swap';

const PATHS_LISTED = 50;

export interface Chain {
  first: Entry;
  last: Entry;
  all: Entry[];
}

/** The oldest first. */
export function chainsOf(entries: Entry[]): Chain[] {
  const settled = entries.filter(({ phase }) => phase !== 'begun');
  const groups = Map.groupBy(settled, ({ id, record }) => (!record.isCutShort && record.reverses) || id);
  return [...groups.values()].flatMap((all) => {
    const [first, last] = [all[0], all.at(-1)];
    return first && last ? { first, last, all } : [];
  });
}

/** What the chain's last write has overwritten or removed. A staged version is put beside its file. */
function oldFilesOf({ record }: Entry): { name: string; state: FileState }[] {
  return [
    ...record.steps.flatMap(({ name, before }) => (before && before.type !== 'folder' ? { name, state: before } : [])),
    ...record.staged.map(({ name, ...kept }) => ({
      name: `${name}.staged`,
      state: { type: 'file' as const, mode: 0o600, ...kept },
    })),
  ];
}

function keptBytesOf({ record }: Entry): number {
  const { steps, staged, commits, index, removal } = record;
  const files = steps.flatMap(({ before, after }) => [before, after]).filter((state) => state?.type === 'file');
  return [...files, ...staged, commits, index?.before].reduce(
    (sum, kept) => sum + (kept?.size ?? 0),
    removal?.bytes ?? 0,
  );
}

export function describeChain({ first, last, all }: Chain): Write {
  const { kind, subject, root, at, steps, removal } = first.record;
  const files = steps.filter(({ before, after }) => [before, after].some((state) => state && state.type !== 'folder'));
  const isBack = kind === 'removal' && last.record.isUndo;
  return {
    id: first.id,
    kind,
    subject,
    root,
    at,
    state: last.record.isCutShort ? 'cut-short' : last.record.isUndo ? 'undone' : 'made',
    fileCount: files.length,
    paths: files.slice(0, PATHS_LISTED).map(({ name }) => pathOf(name)),
    hasOldFiles: removal ? !isBack && !removal.isInTrash : oldFilesOf(last).length > 0,
    keptBytes: isBack ? 0 : all.reduce((sum, entry) => sum + keptBytesOf(entry), 0),
    isInTrash: Boolean(removal?.isInTrash),
  };
}

/** Puts the files as they were before a write in a folder of their own, and gives its path. */
export async function copyOldFiles(entry: Entry): Promise<string> {
  if (existsSync(entry.path(KEPT_WORKTREE))) return entry.path(KEPT_WORKTREE);
  const [folder, files] = [entry.path('old-files'), oldFilesOf(entry)];
  if (files.length === 0) throw new Refusal('That overwrote no file.');
  await removeFolder(folder);
  for (const { name, state } of files) {
    await mkdir(fileAt(folder, posix.dirname(name)), { recursive: true });
    await makeFile(entry, state, fileAt(folder, name));
  }
  return folder;
}
