// Keeps the app's files on the phone, so that it opens at once, and without the computer.
import { useIsReachable } from '../base/reachable';
import { APP_CACHE } from './worker/shared-names';

const RELOADED_FOR = 'reloaded-for';

/** The first opening has no worker yet, so what that loaded is stored here. */
export async function keepAppFiles(): Promise<void> {
  if (!('serviceWorker' in navigator)) return;
  await navigator.serviceWorker.register('/worker.js');
  const cache = await caches.open(APP_CACHE);
  if (await cache.match('/')) return;
  const loaded = performance.getEntriesByType('resource').map(({ name }) => name);
  await cache.addAll(['/', ...new Set(loaded.filter((url) => url.startsWith(`${location.origin}/assets/`)))]);
}

/** Loads the app again if Recto has been updated, and `script` is thus not the one that is running. */
export async function updateTo(script: string): Promise<void> {
  const running = document.querySelector('script[src]')?.getAttribute('src');
  // Only once, in case something on the way keeps giving the old files.
  if (script === running || sessionStorage.getItem(RELOADED_FOR) === script) return;
  sessionStorage.setItem(RELOADED_FOR, script);
  await caches.delete(APP_CACHE);
  location.reload();
}

/** A browser does not ask again for code that it once failed to load, so the app is loaded anew when that can succeed. */
export function reloadAfterFailedLoads(): void {
  const reloadIfReachable = (isReachable: boolean): void => void (isReachable && location.reload());
  window.addEventListener('vite:preloadError', () => useIsReachable.subscribe(reloadIfReachable), { once: true });
}
