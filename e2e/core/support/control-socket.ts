import { once } from 'node:events';
import { createServer } from 'node:net';
import { onTestFinished } from 'vitest';
import type { Rig } from './rig';

/** A rig's core has no control socket, so `webpane` would take it for closed. Gives the function that closes this stand-in. */
export async function seemOpen({ home }: Rig): Promise<() => void> {
  const server = createServer((socket) => socket.on('error', () => {}).resume()).listen(home.socket('control'));
  const close = () => void server.close();
  onTestFinished(close);
  await once(server, 'listening');
  return close;
}
