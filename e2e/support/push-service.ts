// A push service on loopback, and the browser's end of it: it checks each message's signature, and decrypts it.
import { createECDH, createPublicKey, randomBytes, verify } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import ece from 'http_ece';
import { OUTSIDE, secureOutside } from './outside-site';
import type { Sandbox } from './sandbox';

function signerOf(authorization: string): string {
  const [, signed, signature, key] = /^vapid t=(.+)\.([^.]+), k=(.+)$/.exec(authorization);
  const [x, y] = [1, 33].map((at) => Buffer.from(key, 'base64url').toString('base64url', at, at + 32));
  const publicKey = createPublicKey({ format: 'jwk', key: { kty: 'EC', crv: 'P-256', x, y } });
  const how = { key: publicKey, dsaEncoding: 'ieee-p1363' } as const;
  return verify('sha256', Buffer.from(signed), how, Buffer.from(signature, 'base64url')) ? key : 'nobody';
}

export async function startPushService(sandbox: Sandbox) {
  const [privateKey, auth] = [createECDH('prime256v1'), randomBytes(16).toString('base64url')];
  const keys = { p256dh: privateKey.generateKeys('base64url'), auth };
  const service = { status: 201, heard: [] as { text: string; signer: string }[] };
  const server = secureOutside(sandbox).make((request, response) => {
    void buffer(request).then((body) => {
      const text = String(ece.decrypt(body, { version: 'aes128gcm', privateKey, authSecret: auth }));
      service.heard.push({ text, signer: signerOf(request.headers.authorization) });
      response.writeHead(service.status).end();
    });
  });
  await once(server.listen(0, OUTSIDE).unref(), 'listening');
  return Object.assign(service, {
    subscription: { endpoint: `https://${OUTSIDE}:${server.address().port}/push`, keys },
    certificate: readFileSync(`${sandbox.root}/cert.pem`, 'utf8'),
  });
}
