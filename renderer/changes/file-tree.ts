import type { ChangedFile } from '@shared/review';

/** A folder that holds nothing but another is one row with it, as in "src/log". */
export interface TreeRow {
  path: string;
  name: string;
  depth: number;
  /** Absent for a folder. */
  file?: ChangedFile;
}

/** Every word must be somewhere in the path, in any case. */
export function filterFiles(files: ChangedFile[], filter: string): ChangedFile[] {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  return files.filter(({ path }) => words.every((word) => path.toLowerCase().includes(word)));
}

/** In the files' own order. `above` is the folder that they are all in, with its slash. */
export function treeRowsOf(files: ChangedFile[], closed: ReadonlySet<string>, above = '', depth = 0): TreeRow[] {
  const stepOf = ({ path }: ChangedFile, from: string): string => /^[^/]*\/?/.exec(path.slice(from.length))?.[0] ?? '';
  return [...Map.groupBy(files, (file) => stepOf(file, above))].flatMap(([step, inside]): TreeRow[] => {
    const [first] = inside;
    if (!first || !step.endsWith('/')) return inside.map((file) => ({ path: file.path, name: step, depth, file }));
    let folder = above + step;
    for (let next = stepOf(first, folder); next.endsWith('/'); next = stepOf(first, folder)) {
      if (!inside.every(({ path }) => path.startsWith(folder + next))) break;
      folder += next;
    }
    const row = { path: folder, name: folder.slice(above.length, -1), depth };
    return closed.has(folder) ? [row] : [row, ...treeRowsOf(inside, closed, folder, depth + 1)];
  });
}
