import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { startDownload } from './download';

async function portOf(server: http.Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return server.address().port;
}

test('a download goes by the user’s proxy, trusts their certificate and no other, and follows a redirect', async ({
  skip,
}) => {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(tmpdir(), name));
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost';
  if (spawnSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert]).status !== 0) skip();
  const mirror = await portOf(
    https.createServer({ key: readFileSync(key), cert: readFileSync(cert) }, ({ url }, response) => {
      if (url === '/old') response.writeHead(302, { location: '/node' }).end();
      else response.writeHead(url === '/node' ? 200 : 404).end('the archive');
    }),
  );
  const tunnels = [];
  const proxy = await portOf(
    http.createServer().on('connect', ({ url }, near) => {
      tunnels.push(url);
      const far = connect(mirror, '127.0.0.1', () => near.write('HTTP/1.1 200 OK\r\n\r\n'));
      for (const socket of [near, far]) socket.on('error', () => {});
      near.pipe(far).pipe(near);
    }),
  );
  const env = { HTTPS_PROXY: `http://127.0.0.1:${proxy}`, NODE_EXTRA_CA_CERTS: cert };
  const get = async (path: string, more = {}) =>
    text(await startDownload(`https://localhost:${mirror}${path}`, { ...env, ...more }, new AbortController().signal));

  expect([await get('/old'), tunnels]).toEqual(['the archive', Array(2).fill(`localhost:${mirror}`)]);
  expect([await get('/node', { NO_PROXY: 'localhost' }), tunnels.length]).toEqual(['the archive', 2]);
  await expect(get('/absent')).rejects.toThrow('answered 404');
  await expect(get('/node', { NODE_EXTRA_CA_CERTS: '' })).rejects.toThrow(/self.signed/);
});
