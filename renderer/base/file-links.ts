import type { WrittenPath } from '@shared/path-links';
import { useApp } from './app-store';
import { request } from './bridge';
import { changeShown } from './checkout-view';
import { showFailure } from './failures';
import { selectPage } from './page-selection';
import { goToSpot } from './spot-in-files';
import { showCheckoutView, showPane } from './view';

const PATHS_ASKED = 100;

/** The candidates that name files of the session's, and do not overlap an earlier one. */
export async function existingPaths(id: string, candidates: WrittenPath[]): Promise<WrittenPath[]> {
  const asked = candidates.slice(0, PATHS_ASKED);
  const exist =
    asked.length > 0 ? await request('files.exist', { id, paths: asked.map(({ path }) => path) }).catch(() => []) : [];
  const found = asked.filter((_, at) => exist[at]);
  return found.filter(({ start }, at) => found.slice(0, at).every(({ end }) => end <= start));
}

type Link = Omit<WrittenPath, 'start' | 'end'> & { isBehindLink?: boolean };

/** In the user's editor, or for Markdown and images in the pane. */
async function openOutsideFiles(
  id: string,
  { path, line, column, isBehindLink }: Link,
  prefersEditor: boolean,
): Promise<void> {
  const page = await request('files.open', { id, path, line, column, prefersEditor, isBehindLink });
  if (!page) return;
  selectPage(id, page);
  showPane(id);
}

async function open(id: string, link: Link, prefersEditor: boolean, from?: 'terminal' | 'page'): Promise<void> {
  const found = prefersEditor ? undefined : await request('browsing.find', { id, path: link.path });
  const tab = useApp.getState().tabs.find((each) => each.id === id);
  const isForPane = from && found?.suitsPane && !link.line;
  if (!tab || !found || isForPane) return openOutsideFiles(id, link, prefersEditor);
  goToSpot(tab.checkout, found.path, link.line);
  // The page that names the file stays in sight.
  if (from === 'page') changeShown(id, { beside: 'pages' });
  showCheckoutView('files', id);
}

/** Opens a file in Files, unless git does not list it in the session's checkout. Call only for the user's own click or key. */
export function openFile(id: string, link: Link, prefersEditor: boolean): void {
  open(id, link, prefersEditor).catch(showFailure);
}

/** As `openFile`, but Markdown and images that are named with no line open in the pane, which is beside the path. */
export function openClickedPath(id: string, link: Link, prefersEditor: boolean, from: 'terminal' | 'page'): void {
  open(id, link, prefersEditor, from).catch(showFailure);
}
