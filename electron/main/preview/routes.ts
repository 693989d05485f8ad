// Chromium looks up no name, for the sake of pages, and that holds in every partition. So a preview reaches other
// machines through a proxy, which runs in a process of its own for as long as the preview's scope has a view.
import { join } from 'node:path';
import { LOOPBACK_PATTERNS } from '@shared/preview';
import { app, MessageChannelMain, type UtilityProcess, utilityProcess } from 'electron';
import { type Dial, spliceOnceDialled } from '../../remote/forwards';
import type { PreviewProxy } from '../../remote/preview-proxy';
import { logError } from '../../system/files/log';
import { DEAD_PROXY } from '../lockdown';
import { partitionFor } from './partition';
import { portStream } from './port-stream';

/** What a local preview asks for without the proxy: loopback, and unencrypted addresses, which then resolve only there. */
const DIRECT = [...LOOPBACK_PATTERNS.map((host) => host.replace('::1', '[::1]')), 'http://*', 'ws://*'];

type Route = { child: UtilityProcess; ready: Promise<void>; proxy?: PreviewProxy };

/** By the scope of the previews that use it. */
const routes = new Map<string, Route>();

app.on('login', (event, _contents, _request, { isProxy, host, port }, signIn) => {
  const { proxy } = [...routes.values()].find((route) => route.proxy?.port === port) ?? {};
  if (!isProxy || host !== '127.0.0.1' || !proxy) return;
  event.preventDefault();
  signIn(proxy.username, proxy.password);
});

/** With a host's `dial`, all that the scope's previews request goes through that host. */
export function openRoute(scope: string, dial: Dial | undefined): Promise<void> {
  const known = routes.get(scope);
  if (known) return known.ready;
  const child = utilityProcess.fork(join(__dirname, 'preview-proxy.js'), dial ? ['--host'] : [], {
    serviceName: 'Preview proxy',
  });
  const { promise: ready, resolve, reject } = Promise.withResolvers<void>();
  const route: Route = { child, ready };
  routes.set(scope, route);
  const proxyBypassRules = ['<-loopback>', ...(dial ? [] : DIRECT)].join(';');
  child.on('message', (message: PreviewProxy | Parameters<Dial>) => {
    if (routes.get(scope) !== route) child.kill();
    else if (!Array.isArray(message)) {
      route.proxy = message;
      resolve(partitionFor(scope).setProxy({ proxyRules: `http://127.0.0.1:${message.port}`, proxyBypassRules }));
    } else if (dial) {
      const { port1, port2 } = new MessageChannelMain();
      child.postMessage(null, [port2]);
      spliceOnceDialled(portStream(port1), dial(...message));
    }
  });
  child.once('exit', () => {
    reject(new Error('The preview’s proxy did not start.'));
    if (routes.get(scope) !== route) return;
    endRoute(scope);
    if (route.proxy) openRoute(scope, dial).catch(logError);
  });
  return ready;
}

function endRoute(scope: string): void {
  // A service worker may live on, and another program may get the proxy's port.
  partitionFor(scope).setProxy({ proxyRules: DEAD_PROXY, proxyBypassRules: '<-loopback>' }).catch(logError);
  routes.get(scope)?.child.kill();
  routes.delete(scope);
}

export function endRoutesExcept(scopes: string[]): void {
  for (const scope of routes.keys()) if (!scopes.includes(scope)) endRoute(scope);
}
