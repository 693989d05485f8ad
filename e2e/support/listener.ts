import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';

/** A TCP listener on loopback that nothing should reach. `at` is its host and port. */
export async function listenForContact(
  onContact: () => void,
  host = '127.0.0.1',
): Promise<{ at: string; close(): void }> {
  const server = createServer((socket) => {
    onContact();
    socket.destroy();
  }).listen(0, host);
  await once(server, 'listening');
  return { at: `${host}:${(server.address() as AddressInfo).port}`, close: () => void server.close() };
}
