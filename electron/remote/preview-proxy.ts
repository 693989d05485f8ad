import { randomBytes } from 'node:crypto';
import { createServer, type IncomingMessage, request } from 'node:http';
import type { Duplex } from 'node:stream';
import { type Dial, listenLocally, portOf, splice } from './forwards';

export interface PreviewProxy {
  port: number;
  username: string;
  password: string;
}

const CHALLENGE = 'Basic realm="Recto"';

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

  const server = createServer({ requestTimeout: 0 }, (asked, reply) => {
    if (!isOurs(asked)) return void reply.writeHead(407, { 'proxy-authenticate': CHALLENGE }).end();
    const { method, url = '' } = asked;
    const headers = Object.fromEntries(Object.entries(asked.headers).filter(([name]) => !name.startsWith('proxy-')));
    const pass = (lane: Duplex): void => {
      const path = url.replace(/^\w+:\/\/[^/]*/, '');
      const onward = request({ method, path, headers, createConnection: () => lane }, (answer) => {
        const own = answer.statusCode === 407 || (answer.statusCode ?? 0) < 100;
        reply.writeHead(own ? 502 : (answer.statusCode ?? 502), answer.rawHeaders).flushHeaders();
        answer.on('error', () => reply.destroy()).pipe(reply);
      });
      reply.once('close', () => lane.destroy());
      asked.pipe(onward.on('error', () => reply.destroy()));
    };
    dialTo(url)
      .then(pass)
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
