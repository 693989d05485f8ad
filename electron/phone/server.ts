// Listens for phones. Anything on this machine can reach the port and send any header, so a header can only refuse.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { LIMITS } from '@shared/limits';
import { type Hello, LINK_PATH } from '@shared/phone-link';
import Negotiator from 'negotiator';
import { WebSocketServer } from 'ws';
import { logError } from '../system/files/log';
import type { AppFiles, Encoding } from './app-files';
import { headersFor } from './policy';
import { PhoneSocket } from './socket';

const CONNECTIONS = 256;
const HEAD_MS = 10_000;
/** The best first. */
const ENCODINGS: Encoding[] = ['br', 'gzip'];
/** An image and its smaller copy, with the rest of their request. */
const MESSAGE_BYTES = LIMITS.imageBytes + LIMITS.modelImageBytes + LIMITS.answerBytes;

export interface ServerOptions {
  port: number;
  origin: string;
  files: AppFiles;
  /** The connection has shown that it holds the key whose public half is `id`. That phone may not be paired. */
  onProven(socket: PhoneSocket, id: string, hello: Hello): Promise<void>;
}

type Refusal = [status: number, why: string];

export class PhoneServer {
  private readonly http = createServer({
    headersTimeout: HEAD_MS,
    requestTimeout: HEAD_MS,
    connectionsCheckingInterval: HEAD_MS,
  });
  private readonly links = new WebSocketServer({
    noServer: true,
    clientTracking: false,
    maxPayload: MESSAGE_BYTES,
    perMessageDeflate: true,
  });
  /** The oldest first. */
  private readonly sockets = new Set<PhoneSocket>();
  private lately = { second: 0, requests: 0 };

  private constructor(private readonly options: ServerOptions) {
    this.http.maxConnections = CONNECTIONS;
    this.http.on('request', (request, response) => void this.respond(request, response).catch(logError));
    this.http.on('upgrade', (request, wire, head) => this.upgrade(request, wire, head));
  }

  static async listen(options: ServerOptions): Promise<PhoneServer> {
    const server = new PhoneServer(options);
    await once(server.http.listen(options.port, '127.0.0.1'), 'listening');
    return server;
  }

  get origin(): string {
    return this.options.origin;
  }

  async close(): Promise<void> {
    const closed = once(this.http.close(), 'close');
    this.http.closeAllConnections();
    for (const socket of this.sockets) socket.close();
    await closed;
  }

  private refusalOf({ headers, method }: IncomingMessage, isLink: boolean): Refusal | undefined {
    const second = Math.floor(performance.now() / 1000);
    if (second !== this.lately.second) this.lately = { second, requests: 0 };
    if (++this.lately.requests > LIMITS.strangerRequestsPerSecond) return [429, 'There are too many requests.'];
    if (headers['tailscale-funnel-request'] !== undefined)
      return [403, 'Recto is not served through Tailscale Funnel, which is open to the whole internet.'];
    if (headers.host?.toLowerCase() !== new URL(this.origin).host)
      return [421, 'This is not the address that is given in Recto’s settings. A proxy must pass the Host header on.'];
    if ((isLink || headers.origin !== undefined) && headers.origin !== this.origin)
      return [403, 'Another site may not ask this.'];
    return method === 'GET' || method === 'HEAD' ? undefined : [405, 'Only GET is served.'];
  }

  private async respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const refusal = this.refusalOf(request, false);
    const [path = ''] = (request.url ?? '').split('?');
    const accepted = new Negotiator(request).encodings();
    const encoding = ENCODINGS.find((each) => accepted.includes(each)) ?? 'identity';
    const file = refusal ? undefined : await this.options.files.get(path, encoding);
    if (!file) {
      const [status, why] = refusal ?? [404, 'There is no such file.'];
      const headers = { 'content-type': 'text/plain;charset=utf-8', connection: 'close' };
      return void response.writeHead(status, headers).end(`${why}\n`);
    }
    response.writeHead(200, {
      ...headersFor(this.origin),
      'content-type': file.type,
      'content-length': file.bytes.length,
      ...(encoding !== 'identity' && { 'content-encoding': encoding }),
      vary: 'accept-encoding',
      // The name of each of these holds a hash of its content.
      'cache-control': path.startsWith('/assets/') ? 'max-age=31536000, immutable' : 'no-cache',
    });
    response.end(file.bytes);
  }

  private upgrade(request: IncomingMessage, wire: Duplex, head: Buffer): void {
    const [status] = this.refusalOf(request, true) ?? (request.url === LINK_PATH ? [] : [404]);
    wire.on('error', () => wire.destroy());
    if (status) {
      wire.end(`HTTP/1.1 ${status} Refused\r\nconnection: close\r\n\r\n`, () => wire.destroy());
      return;
    }
    this.links.handleUpgrade(request, wire, head, (link) => {
      const socket = new PhoneSocket(link, wire);
      // The oldest goes, so that idle strangers cannot keep a phone out.
      const strangers = [...this.sockets].filter(({ isTrusted }) => !isTrusted);
      if (strangers.length >= LIMITS.strangers) strangers[0]?.close();
      this.sockets.add(socket);
      void socket.closed.then(() => this.sockets.delete(socket));
      socket
        .proof(this.origin)
        .then((proof) => proof && this.options.onProven(socket, proof.id, proof.hello))
        .catch(logError);
    });
  }
}
