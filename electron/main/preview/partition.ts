import { createHash } from 'node:crypto';
import { isLoopback } from '@shared/preview';
import { type Session, session } from 'electron';

export interface RequestWatcher {
  mayShow(url: string): boolean;
  onFailure(url: string, words: string): void;
}

/** By the id of its web contents. */
export const watchers = new Map<number | undefined, RequestWatcher>();

const prepared = new WeakSet<Session>();

/** The cookies and storage of one workspace or task, with no permission and no way to a file. */
export function partitionFor(scope: string): Session {
  const partition = session.fromPartition(
    `persist:preview-${createHash('sha256').update(scope).digest('hex').slice(0, 16)}`,
  );
  if (prepared.has(partition)) return partition;
  prepared.add(partition);
  partition.setPermissionRequestHandler((_contents, _permission, decide) => decide(false));
  partition.setPermissionCheckHandler(() => false);
  partition.setSpellCheckerLanguages([]);
  partition.on('will-download', (event) => event.preventDefault());
  // A development server's certificate is its own, and nobody stands between us and it. -3 leaves it to Chromium.
  partition.setCertificateVerifyProc(({ hostname }, decide) => decide(isLoopback(`https://${hostname}`) ? 0 : -3));

  const { webRequest } = partition;
  webRequest.onBeforeRequest(({ url, resourceType, webContentsId }, decide) => {
    const isRefused = resourceType === 'mainFrame' && watchers.get(webContentsId)?.mayShow(url) === false;
    decide({ cancel: isRefused || url.startsWith('file:') });
  });
  webRequest.onCompleted(({ url, method, statusCode, webContentsId }) => {
    if (statusCode >= 400) watchers.get(webContentsId)?.onFailure(url, `${method} answered ${statusCode}`);
  });
  webRequest.onErrorOccurred(({ url, method, error, resourceType, webContentsId }) => {
    // The first is the app's own doing, and the others show as a server that is down.
    if (error !== 'net::ERR_ABORTED' && resourceType !== 'mainFrame' && resourceType !== 'webSocket')
      watchers.get(webContentsId)?.onFailure(url, `${method} failed with ${error}`);
  });
  return partition;
}
