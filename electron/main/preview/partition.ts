import { createHash } from 'node:crypto';
import { isLoopback } from '@shared/preview';
import { type DownloadItem, type Session, session } from 'electron';
import { keepSessionCookies } from './session-cookies';

/** A refused page is redirected here, and the view drops that redirect. To cancel it would put an error page in the app's place. */
export const REFUSED_URL = 'http://refused.invalid/';

export interface RequestWatcher {
  /** Whether the view's main frame may request this. */
  admit(url: string, method: string): Promise<boolean>;
  mayDownload(item: DownloadItem): boolean;
  onFailure(url: string, words: string): void;
}

/** By the id of its web contents. */
export const watchers = new Map<number | undefined, RequestWatcher>();

/** Resolves when the partition has its cookies back. */
const prepared = new WeakMap<Session, Promise<void>>();

/** Chromium asks for this only after a click or key in the page. */
const isGranted = (permission: string): boolean => permission === 'clipboard-sanitized-write';

export async function cookiesRestored(scope: string): Promise<void> {
  await prepared.get(partitionFor(scope));
}

/** The cookies and storage of one workspace or task, with no way to a file, and no permission but to copy. */
export function partitionFor(scope: string): Session {
  const partition = session.fromPartition(
    `persist:preview-${createHash('sha256').update(scope).digest('hex').slice(0, 16)}`,
  );
  if (prepared.has(partition)) return partition;
  prepared.set(partition, keepSessionCookies(partition));
  partition.setPermissionRequestHandler((_contents, permission, decide) => decide(isGranted(permission)));
  partition.setPermissionCheckHandler((_contents, permission) => isGranted(permission));
  partition.setSpellCheckerLanguages([]);
  // Electron asks the user where to save one that is allowed.
  partition.on('will-download', (event, item, contents) => {
    if (!watchers.get(contents?.id)?.mayDownload(item)) event.preventDefault();
  });
  // A development server's certificate is its own, and nobody stands between us and it. -3 leaves it to Chromium.
  partition.setCertificateVerifyProc(({ hostname }, decide) => decide(isLoopback(`https://${hostname}`) ? 0 : -3));

  const { webRequest } = partition;
  webRequest.onBeforeRequest(({ url, method, resourceType, webContentsId }, decide) => {
    const watcher = resourceType === 'mainFrame' && watchers.get(webContentsId);
    if (url.startsWith('file:') || url === REFUSED_URL) decide({ cancel: true });
    else if (!watcher) decide({});
    else void watcher.admit(url, method).then((isAdmitted) => decide(isAdmitted ? {} : { redirectURL: REFUSED_URL }));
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
