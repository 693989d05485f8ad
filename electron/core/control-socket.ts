import type { Server } from 'node:net';
import { controlRequests } from '@shared/contract';
import type { Home } from '../system/home/home';
import { lockHome } from '../system/home/lock';
import { connectTo, listenOn } from '../system/home/sockets';
import { type Handlers, serveCalls } from '../system/link/calls';
import { Link } from '../system/link/link';
import { keepTrying } from '../system/link/reconnect';

/** With this heartbeat a command fails within 20 seconds if the core has stalled. */
const HEARTBEAT_MS = 3000;
const CALL_MS = 30_000;
const HAND_OVER_MS = 20_000;

export type Control = Link<typeof controlRequests>;

/** Serves the `recto` command its part of the contract. */
export function serveControlSocket(home: Home, handlers: Handlers<typeof controlRequests>): Promise<Server> {
  return listenOn(home, 'control', (socket) => serveCalls(socket, controlRequests, handlers));
}

/** Undefined if no core is running. Throws if one is, and does not answer. */
export async function connectToCore(home: Home): Promise<Control | undefined> {
  const socket = await connectTo(home, 'control');
  if (!socket) return undefined;
  const control = new Link(controlRequests, socket, { peer: 'Recto', deadlineMs: CALL_MS, heartbeatMs: HEARTBEAT_MS });
  await control.greet().catch((error: unknown) => {
    control.close();
    throw error;
  });
  return control;
}

/** Takes the data folder from a `recto serve`, which leaves its sessions running, or waits for an app that is quitting. */
export async function takeOverHome(home: Home): Promise<void> {
  const taken = await keepTrying(async () => {
    if (lockHome(home)) return true;
    const control = await connectToCore(home).catch(() => undefined);
    const other = control && (await control.call('app.describe', undefined).catch(() => undefined));
    if (other && !other.hasWindow) await control.call('app.quit', { stopAgents: false }).catch(() => {});
    control?.close();
    return undefined;
  }, AbortSignal.timeout(HAND_OVER_MS));
  if (!taken)
    throw new Error(`Another Recto has the data folder ${home.root}, and does not hand it over. End that one first.`);
}
