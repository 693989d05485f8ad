import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** The network between two machines: a loopback port that leads to a socket, and that can be slow, stalled or cut. */
export class Relay {
  /** Each way. */
  delayMs = 0;
  connections = 0;
  /** Both ways together. */
  bytes = 0;
  private condition: 'sound' | 'stalled' | 'cut' = 'sound';
  private readonly sockets = new Set<Socket>();
  private readonly server = createServer({ allowHalfOpen: true, noDelay: true }, (near) => this.join(near));

  private constructor(private readonly target: string | number) {}

  /** To a socket's path, or to a loopback port. */
  static async to(target: string | number): Promise<Relay> {
    const relay = new Relay(target);
    await once(relay.server.listen(0, '127.0.0.1'), 'listening');
    return relay;
  }

  get port(): number {
    return (this.server.address() as AddressInfo).port;
  }

  /** Both ends are told, and what was on its way is lost. */
  cut(): void {
    this.condition = 'cut';
    for (const socket of this.sockets) socket.destroy();
  }

  /** Neither end is told, as when a lid closes. */
  stall(): void {
    this.condition = 'stalled';
    for (const socket of this.sockets) socket.pause();
  }

  restore(): void {
    this.condition = 'sound';
    for (const socket of this.sockets) socket.resume();
  }

  close(): void {
    this.cut();
    this.server.close();
  }

  private join(near: Socket): void {
    this.connections++;
    if (this.condition === 'cut') return void near.destroy();
    const far =
      typeof this.target === 'string'
        ? connect(this.target)
        : connect({ port: this.target, host: '127.0.0.1', noDelay: true });
    this.carry(near, far);
    this.carry(far, near);
  }

  private carry(from: Socket, to: Socket): void {
    const later = (act: () => void): void => void (this.delayMs ? setTimeout(act, this.delayMs) : act());
    this.sockets.add(from);
    from.on('data', (chunk) => later(() => to.write(chunk))).on('error', () => {});
    from.on('data', (chunk) => (this.bytes += chunk.length));
    from.on('end', () => later(() => to.end()));
    from.on('close', () => {
      this.sockets.delete(from);
      later(() => to.destroySoon());
    });
    if (this.condition === 'stalled') from.pause();
  }
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
