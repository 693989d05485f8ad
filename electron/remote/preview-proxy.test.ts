import { once } from 'node:events';
import { createServer, type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { dialHere, listenLocally } from './forwards';
import { openPreviewProxy } from './preview-proxy';

test('the proxy dials only for its password, which it does not pass on', async () => {
  const site = await listenLocally(
    createServer((asked, reply) => {
      void text(asked).then((body) => reply.end(JSON.stringify([asked.url, body, asked.headers])));
    }),
  );
  onTestFinished(site.close);
  const dial = vi.fn(dialHere);
  const { port, username, password } = await openPreviewProxy(dial);
  const ask = async (method: string, path: string, secret: string): Promise<IncomingMessage> => {
    const headers = { 'proxy-authorization': `Basic ${btoa(`${username}:${secret}`)}` };
    const sent = request({ host: '127.0.0.1', port, method, path, headers, agent: false });
    return (await (method === 'POST' ? once(sent.end('rye'), 'response') : once(sent.end(), 'connect')))[0];
  };
  const at = `127.0.0.1:${site.port}`;
  expect((await ask('POST', `http://${at}/pay`, 'wrong')).statusCode).toBe(407);
  expect((await ask('CONNECT', at, 'wrong')).statusCode).toBe(407);
  expect(dial).not.toHaveBeenCalled();
  expect((await ask('CONNECT', at, password)).statusCode).toBe(200);
  const [path, body, headers] = JSON.parse(await text(await ask('POST', `http://${at}/pay`, password)));
  expect([path, body, headers['proxy-authorization']]).toEqual(['/pay', 'rye', undefined]);
});
