import type { WrittenPath } from '@shared/path-links';
import { request } from './bridge';
import { showFailure } from './failures';
import { selectPage } from './page-selection';
import { showPane } from './view';

const PATHS_ASKED = 100;

/** The candidates that name files of the session's, and do not overlap an earlier one. */
export async function existingPaths(id: string, candidates: WrittenPath[]): Promise<WrittenPath[]> {
  const asked = candidates.slice(0, PATHS_ASKED);
  const exist =
    asked.length > 0 ? await request('files.exist', { id, paths: asked.map(({ path }) => path) }).catch(() => []) : [];
  const found = asked.filter((_, at) => exist[at]);
  return found.filter(({ start }, at) => found.slice(0, at).every(({ end }) => end <= start));
}

/** Call only for the user's own click or key. */
export function openFile(
  id: string,
  { path, line, column, isBehindLink }: Omit<WrittenPath, 'start' | 'end'> & { isBehindLink?: boolean },
  prefersEditor: boolean,
): void {
  request('files.open', { id, path, line, column, prefersEditor, isBehindLink }).then((page) => {
    if (!page) return;
    selectPage(id, page);
    showPane(id);
  }, showFailure);
}
