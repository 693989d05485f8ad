import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import type { HostView } from '@shared/hosts';

/** Opens a connection from some machine, to an address as that machine sees it. */
export type Dial = (hostname: string, port: number) => Promise<Duplex>;

export const dialHere: Dial = async (hostname, port) => {
  const host = hostname.endsWith('.localhost') ? 'localhost' : hostname.replace(/^\[|\]$/g, '');
  const socket = connect({ host, port, autoSelectFamily: true, allowHalfOpen: true, noDelay: true });
  await once(socket, 'connect');
  return socket;
};

export function portOf({ port, protocol }: URL): number {
  return Number(port) || (protocol === 'https:' ? 443 : 80);
}

/** Each end's last bytes still reach the other. */
export function splice(one: Duplex, other: Duplex): void {
  for (const [from, to] of [
    [one, other],
    [other, one],
  ] as const) {
    from.on('error', () => to.destroy()).on('close', () => (from.readableEnded ? to.end() : to.destroy()));
    from.pipe(to);
  }
}

/** A failed dial ends the socket, and a socket that has ended meanwhile ends what was dialled. */
export function spliceOnceDialled(socket: Duplex, dialling: Promise<Duplex>): void {
  dialling.then(
    (lane) => (socket.destroyed ? lane.destroy() : splice(socket, lane)),
    () => socket.destroy(),
  );
}

/** On loopback only. The function that it gives also ends the connections that are open. */
export async function listenLocally(server: Server, wantedPort = 0): Promise<{ port: number; close(): void }> {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) =>
    sockets.add(socket.on('error', () => {}).once('close', () => sockets.delete(socket))),
  );
  const listen = (port: number): Promise<unknown> => once(server.listen(port, '127.0.0.1'), 'listening');
  await listen(wantedPort).catch(() => listen(0));
  const close = (): void => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  return { port: (server.address() as AddressInfo).port, close };
}

/** A host's ports that the user has opened in their browser. Each keeps its number here if that is free. */
export class Forwards {
  private readonly open = new Map<number, { sessionId: string; port: number; close(): void }>();

  constructor(
    private readonly dial: Dial,
    private readonly onChange: () => void,
  ) {}

  get all(): HostView['forwards'] {
    return [...this.open].map(([port, local]) => ({ port, localPort: local.port }));
  }

  /** Gives the address that leads there from this machine. */
  async addressFor(sessionId: string, address: string): Promise<string> {
    const url = new URL(address);
    const port = portOf(url);
    const server = createServer({ allowHalfOpen: true }, (socket) =>
      spliceOnceDialled(socket, this.dial('localhost', port)),
    );
    const made = this.open.get(port) ?? (await listenLocally(server, port));
    const local = this.open.get(port) ?? made;
    if (made !== local) made.close();
    this.open.set(port, { ...local, sessionId });
    this.onChange();
    url.port = String(local.port);
    if (!url.hostname.endsWith('localhost')) url.hostname = '127.0.0.1';
    return url.href;
  }

  stop(port: number): void {
    this.open.get(port)?.close();
    if (this.open.delete(port)) this.onChange();
  }

  /** A forward ends with the session that it was opened from. */
  keepOnly(sessionIds: string[]): void {
    for (const [port, { sessionId }] of this.open) if (!sessionIds.includes(sessionId)) this.stop(port);
  }
}
