import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { getCACertificates } from 'node:tls';
import type { Environment } from '../../system/processes/environment';

const MOST_REDIRECTS = 5;

async function trustedCertificates({ NODE_EXTRA_CA_CERTS: path }: Environment): Promise<string[]> {
  const extra = path && (await readFile(path, 'utf8').catch(() => ''));
  return [...getCACertificates('default'), ...getCACertificates('system'), ...(extra ? [extra] : [])];
}

/** Starts a download with the proxy and the certificates that the user's variables name. `fetch` would ignore both. */
export async function startDownload(address: string, env: Environment, signal: AbortSignal): Promise<IncomingMessage> {
  const ca = await trustedCertificates(env);
  let url = new URL(address);
  for (let count = 0; count <= MOST_REDIRECTS; count++) {
    const { Agent, get } = url.protocol === 'https:' ? https : http;
    const request = get(url, { agent: new Agent({ proxyEnv: env }), ca, signal });
    // A later failure is reported by the response.
    request.on('error', () => {});
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    if (response.statusCode === 200) return response;
    response.destroy();
    if (!response.headers.location) throw new Error(`The server answered ${response.statusCode}`);
    url = new URL(response.headers.location, url);
  }
  throw new Error('The server redirects without end');
}
