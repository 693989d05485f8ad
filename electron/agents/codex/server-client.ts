import { once } from 'node:events';
import { connect } from 'node:net';
import type WebSocket from 'ws';
import { z } from 'zod';
import { parseJson } from '../../system/files/files';

const CALL_MS = 15_000;

const Message = z.object({
  id: z.union([z.number(), z.string()]).optional(),
  method: z.string().optional(),
  params: z.unknown().optional(),
  result: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
});
export type ServerMessage = z.infer<typeof Message>;

/** The call was sent and no reply came, so the server may have carried it out. */
export class NoReplyError extends Error {}

/** JSON-RPC with a Codex server, over a WebSocket on its Unix socket. */
export class ServerClient {
  /** A request if it has an id, and otherwise a notification. */
  onMessage: (message: ServerMessage) => void = () => {};
  readonly closed: Promise<void>;
  private readonly pending = new Map<unknown, PromiseWithResolvers<ServerMessage>>();
  private calls = 0;

  private constructor(private readonly socket: WebSocket) {
    this.closed = new Promise((resolve) => socket.once('close', () => resolve()));
    socket.on('error', () => socket.terminate());
    socket.on('message', (data) => {
      const message = parseJson(String(data), Message);
      if (message?.method) this.onMessage(message);
      else if (message) this.pending.get(message.id)?.resolve(message);
    });
    void this.closed.then(() => {
      for (const { reject } of this.pending.values()) reject(new NoReplyError('Codex’s server has ended.'));
    });
  }

  static async connect(path: string): Promise<ServerClient> {
    const { WebSocket } = await import('ws');
    // The server refuses a client that offers compression.
    const options = { createConnection: () => connect(path), perMessageDeflate: false, handshakeTimeout: CALL_MS };
    const client = new ServerClient(new WebSocket('ws://localhost', options));
    try {
      await once(client.socket, 'open');
      const clientInfo = { name: 'recto', version: __APP_VERSION__ };
      await client.call('initialize', { clientInfo, capabilities: { experimentalApi: true } });
      await client.send({ method: 'initialized' });
      return client;
    } catch (error) {
      client.close();
      throw error;
    }
  }

  async call(method: string, params: object): Promise<unknown> {
    const id = ++this.calls;
    const reply = Promise.withResolvers<ServerMessage>();
    const late = new NoReplyError(`Codex’s server did not answer within ${CALL_MS / 1000} seconds.`);
    const timer = setTimeout(reply.reject, CALL_MS, late);
    this.pending.set(id, reply);
    try {
      const [{ result, error }] = await Promise.all([reply.promise, this.send({ id, method, params })]);
      if (error) throw new Error(error.message);
      return result;
    } finally {
      clearTimeout(timer);
      this.pending.delete(id);
    }
  }

  send(message: ServerMessage): Promise<void> {
    return new Promise((resolve, reject) =>
      this.socket.send(JSON.stringify(message), (error) => (error ? reject(error) : resolve())),
    );
  }

  close(): void {
    this.socket.terminate();
  }
}
