// The service worker. It serves the app's own files from the phone, and shows alerts.
import type { Alert } from '@shared/phone-requests';
import { APP_CACHE, ITEM_FRAGMENT } from './shared-names';

declare const self: ServiceWorkerGlobalScope;

async function respond(request: Request, path: string): Promise<Response> {
  const cache = await caches.open(APP_CACHE);
  const kept = await cache.match(path, { ignoreVary: true });
  if (kept) return kept;
  const response = await fetch(request);
  if (response.ok && !response.redirected) await cache.put(path, response.clone());
  return response;
}

/** Always: Safari withdraws the permission if a push shows nothing. */
async function show({ title, body, key, count }: Alert): Promise<void> {
  await self.registration.showNotification(title, { body, tag: key, data: key, icon: '/icon.png' });
  await self.navigator.setAppBadge?.(count).catch(() => {});
}

async function openItem(key: string): Promise<void> {
  const [open] = await self.clients.matchAll({ type: 'window' });
  open?.postMessage(key);
  await (open ? open.focus() : self.clients.openWindow(`/${ITEM_FRAGMENT}${encodeURIComponent(key)}`));
}

self.addEventListener('push', (event) => event.waitUntil(show(event.data?.json())));
self.addEventListener('notificationclick', (event) => {
  event.notification.close();
  event.waitUntil(openItem(event.notification.data));
});
self.addEventListener('install', () => void self.skipWaiting());
self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()));
self.addEventListener('fetch', (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if (origin === self.origin && (pathname === '/' || pathname.startsWith('/assets/')))
    event.respondWith(respond(event.request, pathname));
});
