// The rows of the list beside the viewer.
import type { Match } from '@shared/browsing';

export interface Row {
  key: string;
  /** A folder's ends with "/". A `heading` stands above a file's matches. */
  path: string;
  kind: 'folder' | 'file' | 'found' | 'heading' | 'match';
  depth?: number;
  isOpen?: boolean;
  line?: number;
  match?: Match;
}

let collator: Intl.Collator | undefined;

function byName(a: string, b: string): number {
  collator ??= new Intl.Collator(undefined, { numeric: true });
  return collator.compare(a, b);
}

/** The top's folders and files, with what is in each open folder. Only open folders are sorted. */
export function folderRows(paths: string[], openFolders: ReadonlySet<string>, folder = '', depth = 0): Row[] {
  const inside = Map.groupBy(paths, (path) => path.slice(0, path.indexOf('/', folder.length) + 1));
  const files = inside.get('') ?? [];
  inside.delete('');
  const folders = [...inside.keys()].sort(byName).flatMap((path): Row[] => {
    const isOpen = openFolders.has(path);
    const rows = isOpen ? folderRows(inside.get(path) ?? [], openFolders, path, depth + 1) : [];
    return [{ key: path, path, kind: 'folder', depth, isOpen }, ...rows];
  });
  return [...folders, ...files.sort(byName).map((path): Row => ({ key: path, path, kind: 'file', depth }))];
}

export function matchRows(matches: Match[]): Row[] {
  return matches.flatMap((match, at): Row[] => {
    const { path, line } = match;
    const row: Row = { key: `${line}:${path}`, path, kind: 'match', line, match };
    return matches[at - 1]?.path === path ? [row] : [{ key: `:${path}`, path, kind: 'heading', line }, row];
  });
}
