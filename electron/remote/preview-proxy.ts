import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { type Dial, listenLocally, portOf, splice } from './forwards';

export interface PreviewProxy {
  port: number;
  username: string;
  password: string;
}

const CHALLENGE = 'Basic realm="Recto"';
/** Chromium's limit. Node's own is passed by a few large cookies. */
const maxHeaderSize = 256 * 1024;

/** Passes one plain request on, and its answer back, each with its headers as they were written. */
function relay(asked: IncomingMessage, reply: ServerResponse, lane: Duplex): void {
  const { method, url = '', rawHeaders } = asked;
  const headers = rawHeaders.filter((_, at) => !/^proxy-/i.test(rawHeaders[at - (at % 2)] ?? ''));
  const path = url.replace(/^\w+:\/\/[^/]*/, '');
  // A browser forgives a server's loose syntax. The lane carries only this request, so no other can be confused with it.
  const onward = request({
    method,
    path,
    headers,
    maxHeaderSize,
    insecureHTTPParser: true,
    createConnection: () => lane,
  });
  once(onward, 'response')
    .then(([response]) => {
      const answer: IncomingMessage = response;
      const { statusCode = 502, statusMessage } = answer;
      reply.sendDate = false;
      // Chromium would take a 407 for this proxy's own.
      reply.writeHead(statusCode === 407 ? 502 : statusCode, statusMessage, answer.rawHeaders).flushHeaders();
      return pipeline(answer, reply);
    })
    .catch(() => reply.destroy());
  reply.once('close', () => lane.destroy());
  asked.pipe(onward.on('error', () => reply.destroy()));
}

/**
 * An HTTP proxy into the network that `dial` reaches. For a host's preview that is the host's, so its addresses need no
 * rewriting, and it cannot reach what listens here. The password keeps this machine's other programs out.
 */
export async function openPreviewProxy(dial: Dial): Promise<PreviewProxy> {
  const [username, password] = ['recto', randomBytes(16).toString('hex')];
  const isOurs = ({ headers }: IncomingMessage): boolean =>
    headers['proxy-authorization'] === `Basic ${btoa(`${username}:${password}`)}`;
  const dialTo = async (address: string): Promise<Duplex> => {
    const url = new URL(address);
    return dial(url.hostname, portOf(url));
  };

  const server = createServer({ requestTimeout: 0, maxHeaderSize }, (asked, reply) => {
    if (!isOurs(asked)) return void reply.writeHead(407, { 'proxy-authenticate': CHALLENGE }).end();
    dialTo(asked.url ?? '')
      .then((lane) => (reply.destroyed ? lane.destroy() : relay(asked, reply, lane)))
      .catch(() => reply.destroy());
  });
  server.on('connect', (asked: IncomingMessage, socket: Duplex, early: Buffer) => {
    if (!isOurs(asked))
      return void socket.end(`HTTP/1.1 407 \r\nproxy-authenticate: ${CHALLENGE}\r\nconnection: close\r\n\r\n`);
    const join = (lane: Duplex): void => {
      if (socket.destroyed) return void lane.destroy();
      socket.write('HTTP/1.1 200 \r\n\r\n');
      lane.write(early);
      splice(socket, lane);
    };
    dialTo(`http://${asked.url}`).then(join, () => socket.destroy());
  });
  return { port: (await listenLocally(server)).port, username, password };
}
