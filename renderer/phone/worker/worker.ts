// The service worker. It serves the app's own files from the phone, and stores nothing else.
import { APP_CACHE } from './cache-name';

declare const self: ServiceWorkerGlobalScope;

async function respond(request: Request, path: string): Promise<Response> {
  const cache = await caches.open(APP_CACHE);
  const kept = await cache.match(path, { ignoreVary: true });
  if (kept) return kept;
  const response = await fetch(request);
  if (response.ok && !response.redirected) await cache.put(path, response.clone());
  return response;
}

self.addEventListener('install', () => void self.skipWaiting());
self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()));
self.addEventListener('fetch', (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if (origin === self.origin && (pathname === '/' || pathname.startsWith('/assets/')))
    event.respondWith(respond(event.request, pathname));
});
