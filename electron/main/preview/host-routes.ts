import { app } from 'electron';
import type { Dial } from '../../remote/forwards';
import { openPreviewProxy, type PreviewProxy } from '../../remote/preview-proxy';
import { partitionFor } from './partition';

/** By the scope of the previews that use it. */
const proxies = new Map<string, Promise<PreviewProxy>>();
const byPort = new Map<number, PreviewProxy>();

app.on('login', (event, _contents, _request, { isProxy, host, port }, signIn) => {
  const proxy = isProxy && host === '127.0.0.1' && byPort.get(port);
  if (!proxy) return;
  event.preventDefault();
  signIn(proxy.username, proxy.password);
});

async function setProxy(scope: string, address: string): Promise<void> {
  const partition = partitionFor(scope);
  await partition.setProxy({ proxyRules: `http://${address}`, proxyBypassRules: '<-loopback>' });
  await partition.closeAllConnections();
}

/** Sends all that a scope's previews request through their host. */
export async function routeThroughHost(scope: string, dial: Dial): Promise<void> {
  const open = async (): Promise<PreviewProxy> => {
    const proxy = await openPreviewProxy(dial);
    byPort.set(proxy.port, proxy);
    await setProxy(scope, `127.0.0.1:${proxy.port}`);
    return proxy;
  };
  const opened = proxies.get(scope) ?? open();
  proxies.set(scope, opened);
  await opened;
}

/** Stops listening for the scopes that have no view any more. */
export function endRoutesExcept(scopes: (string | undefined)[]): void {
  for (const [scope, opened] of proxies) {
    if (scopes.includes(scope)) continue;
    proxies.delete(scope);
    const end = (proxy: PreviewProxy): Promise<void> | undefined => {
      byPort.delete(proxy.port);
      proxy.close();
      // A service worker may live on, and another program may get that port. This name never resolves.
      return proxies.has(scope) ? undefined : setProxy(scope, 'nowhere.invalid:9');
    };
    opened.then(end).catch(() => {});
  }
}
