import { pathInAddress } from '@shared/path-links';
import { request } from '../base/bridge';
import { openClickedPath } from '../base/file-links';
import type { PageController } from './page-controller';

/** One click counts as the user's for a few seconds, in which a script could ask for many files. */
const OPEN_INTERVAL_MS = 1000;

/** Makes the paths in a tab's page into links. Gives the function that stops. */
export function followFileLinks({ link, store }: PageController, id: string): () => void {
  // A script could learn from the answers which files exist, and could name a file that the user never saw.
  const isPlain = (): boolean => store.getState().opened?.hasScripts === false;
  let openedAt = Number.NEGATIVE_INFINITY;
  const stops = [
    link.on('path', ({ path }) => {
      if (isPlain())
        request('files.exist', { id, paths: [path] }).then(
          ([exists = false]) => link.tell({ type: 'file', path, exists }),
          () => {},
        );
    }),
    link.on('open-file', (file, isByUser) => isByUser && isPlain() && openClickedPath(id, file, false, 'page')),
    link.on('link', ({ url }, isByUser) => {
      const file = isByUser && pathInAddress(url);
      if (!file || (!isPlain() && performance.now() - openedAt < OPEN_INTERVAL_MS)) return;
      openedAt = performance.now();
      openClickedPath(id, { ...file, isBehindLink: true }, !isPlain(), 'page');
    }),
  ];
  return () => {
    for (const stop of stops) stop();
  };
}
