import { execFileSync } from 'node:child_process';
import { createHash, X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import type { Sandbox } from './sandbox';

/** To Recto this address is not loopback, so it stands for the internet. */
export const OUTSIDE = '127.0.0.2';

/** Makes https servers with a new certificate, which Chromium accepts if it is started with the switch `trust`. */
export function secureOutside({ root }: Sandbox) {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => `${root}/${name}`);
  const subject = ['-subj', '/CN=outside', '-addext', `subjectAltName=IP:${OUTSIDE}`];
  execFileSync('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', key, '-out', cert, ...subject], {
    stdio: 'ignore',
  });
  const pems = { key: readFileSync(key), cert: readFileSync(cert) };
  const publicKey = new X509Certificate(pems.cert).publicKey.export({ type: 'spki', format: 'der' });
  return {
    make: (listener?: RequestListener) => createSecureServer(pems, listener),
    trust: `--ignore-certificate-errors-spki-list=${createHash('sha256').update(publicKey).digest('base64')}`,
  };
}
