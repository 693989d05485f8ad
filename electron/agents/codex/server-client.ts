import { z } from 'zod';
import { parseJson } from '../../system/files/files';
import type { Environment } from '../../system/processes/environment';
import { processChannel, SERVER_ENDED, type ServerChannel, socketChannel } from './server-channel';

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

/** JSON-RPC with a Codex server. */
export class ServerClient {
  /** A request if it has an id, and otherwise a notification. */
  onMessage: (message: ServerMessage) => void = () => {};
  readonly closed: Promise<void>;
  private readonly pending = new Map<unknown, PromiseWithResolvers<ServerMessage>>();
  private calls = 0;

  private constructor(private readonly channel: ServerChannel) {
    this.closed = channel.closed;
    channel.onText((text) => {
      const message = parseJson(text, Message);
      if (message?.method) this.onMessage(message);
      else if (message) this.pending.get(message.id)?.resolve(message);
    });
    void this.closed.then(() => {
      for (const { reject } of this.pending.values()) reject(new NoReplyError(SERVER_ENDED));
    });
  }

  /** To a tab's server, on its Unix socket. */
  static async connect(path: string): Promise<ServerClient> {
    return new ServerClient(await socketChannel(path, CALL_MS)).initialize();
  }

  /** To a new server, which ends when this client is closed. */
  static async start(settings: string[], env: Environment, dir: string): Promise<ServerClient> {
    return new ServerClient(await processChannel(settings, env, dir)).initialize();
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
    return this.channel.send(JSON.stringify(message));
  }

  close(): void {
    this.channel.close();
  }

  private async initialize(): Promise<this> {
    try {
      const clientInfo = { name: 'recto', version: __APP_VERSION__ };
      await this.call('initialize', { clientInfo, capabilities: { experimentalApi: true } });
      await this.send({ method: 'initialized' });
      return this;
    } catch (error) {
      this.close();
      throw error;
    }
  }
}
