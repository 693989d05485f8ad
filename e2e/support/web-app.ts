// An app that does what web apps ordinarily do, and a tour of it that notes what the page and the server saw.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import type { Page } from '@playwright/test';

const HOME = `<!doctype html><h1>Home</h1>
  <form method=post action=/redirect/303?/shop/home><button>Order</button></form>
  <button onclick="open('/pop', 'pop', 'width=300')">Pop up</button>
  <script>onmessage = ({ data, source }) => { window.heard = data; source.postMessage('thanks', '*') }</script>`;

async function respond(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
  const { pathname, search } = new URL(request.url, 'http://any');
  const [, route, part] = pathname.split('/');
  const body = await buffer(request);
  const html = (text: string) => response.setHeader('content-type', 'text/html').end(text);
  if (route === 'redirect') return response.writeHead(Number(part), { location: search.slice(1) }).end();
  if (route === 'status') return response.writeHead(Number(part), 'In Our Words').end();
  if (route === 'pop') return html(`<script>opener.postMessage('hello', '*'); onmessage = () => close()</script>`);
  if (pathname === '/shop/home') return html('<h1></h1><script src=app.js></script>');
  if (pathname === '/shop/app.js') return response.end(`document.querySelector('h1').append('Shop')`);
  if (route === 'zipped') return response.setHeader('content-encoding', 'gzip').end(gzipSync('rye '.repeat(5000)));
  if (route === 'events') return response.setHeader('content-type', 'text/event-stream').write('data: fresh\n\n');
  if (route === 'cut') return response.setHeader('content-length', 9).write('half', () => response.destroy());
  if (route === 'sloppy')
    return request.socket.end('HTTP/1.0 200 OK\nContent-Type: text/plain\n\nwith bare line feeds');
  if (route === 'long-header') return response.setHeader('x-long', 'x'.repeat(40_000)).end();
  if (route === 'cookies') response.setHeader('set-cookie', ['a=1; Path=/', 'b=2; Path=/; HttpOnly; SameSite=Strict']);
  if (route === 'private' && request.headers.authorization !== `Basic ${btoa('baker:rye')}`)
    return response.writeHead(401, { 'www-authenticate': 'Basic realm="Staff"' }).end();
  if (route === '') return html(HOME);
  const { method, url, headers, rawHeaders } = request;
  const names = rawHeaders.filter((_, at) => at % 2 === 0).sort();
  const content = body.toString('latin1').replace(/WebKitFormBoundary\w+/g, '');
  const digest = createHash('sha1').update(content).digest('hex');
  response.sendDate = false;
  response.setHeader('content-type', 'text/plain');
  if (route === 'shared')
    response.setHeader('access-control-allow-origin', '*').setHeader('access-control-allow-headers', '*');
  return response.end(JSON.stringify({ method, url, names, cookie: headers.cookie?.slice(0, 40), digest }));
}

/** Sends back the first short message. */
function echoSocket({ headers }: IncomingMessage, socket: Duplex): void {
  const key = `${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
  const accept = `sec-websocket-accept: ${createHash('sha1').update(key).digest('base64')}`;
  socket.on('error', () => {}).write(`HTTP/1.1 101 \r\nupgrade: websocket\r\nconnection: upgrade\r\n${accept}\r\n\r\n`);
  socket.once('data', (frame: Buffer) => {
    const text = frame.subarray(6).map((byte, at) => byte ^ frame[2 + (at % 4)]);
    socket.end(Buffer.from([0x81, text.length, ...text]));
  });
}

/** Gives the port. */
export async function serveWebApp(server: Server): Promise<number> {
  Object.assign(server, { maxHeaderSize: 100_000 });
  server.on('request', (request, response) => void respond(request, response)).on('upgrade', echoSocket);
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return (server.address() as AddressInfo).port;
}

/** Runs in the page. */
async function useTheNetwork(): Promise<Record<string, unknown>> {
  const ask = async (url: string, options?: RequestInit) => {
    const response = await fetch(url, options);
    const text = await response.text();
    const headers = [...response.headers.keys()].filter(
      (name) => !/^(connection|keep-alive|transfer-encoding)$/.test(name),
    );
    return [response.status, response.statusText, response.url, headers, text.length, text.slice(0, 600)].join(' | ');
  };
  const post = (url: string, body: BodyInit) => ask(url, { method: 'POST', body });
  const firstMessage = (source: WebSocket | EventSource) =>
    new Promise<MessageEvent>((onmessage, onerror) => Object.assign(source, { onmessage, onerror }))
      .then(({ data }) => data)
      .finally(() => source.close());
  const upload = new FormData();
  upload.append('photo', new File([Uint8Array.from({ length: 1_000_000 }, (_, at) => at % 251)], 'loaf.jpg'));
  const otherOrigin = location.origin.replace('localhost', '127.0.0.1');
  const steps: Record<string, () => Promise<unknown>> = {
    text: () => post('/echo?a=%20ü&b', 'x'),
    empty: () => post('/echo', ''),
    upload: () => post('/echo', upload),
    put: () => ask('/echo', { method: 'PUT', body: '{}', headers: { 'X-Own-Header': '1' } }),
    delete: () => ask('/echo', { method: 'DELETE' }),
    head: () => ask('/echo', { method: 'HEAD' }),
    seeOther: () => post('/redirect/303?/echo', 'dropped'),
    temporary: () => post('/redirect/307?/echo', 'kept'),
    noContent: () => ask('/status/204'),
    failure: () => ask('/status/500'),
    zipped: () => ask('/zipped'),
    cut: () => ask('/cut'),
    sloppy: () => ask('/sloppy'),
    longHeaderIn: () => ask('/long-header'),
    longHeaderOut: () => ask('/echo', { headers: { authorization: 'x'.repeat(40_000) } }),
    cookies: async () => [await ask('/cookies'), await ask('/echo'), document.cookie],
    shared: () => ask(`${otherOrigin}/shared`, { headers: { 'x-own-header': '1' } }),
    notShared: () => ask(`${otherOrigin}/echo`),
    events: () => firstMessage(new EventSource('/events')),
    socket() {
      const socket = new WebSocket(location.origin.replace('http', 'ws'));
      socket.onopen = () => socket.send('ping');
      return firstMessage(socket);
    },
  };
  const seen: Record<string, unknown> = {};
  for (const [name, step] of Object.entries(steps)) seen[name] = await step().catch(() => 'failed');
  return seen;
}

/** `signIn` answers the browser's call for a name and password. */
export async function tourWebApp(page: Page, signIn: () => Promise<void>): Promise<Record<string, unknown>> {
  await page.getByText('Home').waitFor();
  const seen = await page.evaluate(useTheNetwork);
  const closed = page.waitForEvent('popup').then((popUp) => popUp.isClosed() || popUp.waitForEvent('close'));
  await page.getByText('Pop up').click();
  await closed;
  seen.popUp = await page.evaluate(() => [location.pathname, window.heard]);
  await page.getByText('Order').click();
  await page.getByText('Shop').waitFor();
  seen.afterForm = await page.evaluate(() => location.pathname);
  await page.evaluate(() => location.assign('/private'));
  await signIn();
  seen.signedIn = await page.getByText('digest').textContent();
  return seen;
}
