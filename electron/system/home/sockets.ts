import type { Server } from 'node:net';
import { z } from 'zod';
import { writeJson } from '../files/atomic-file';
import { readJson } from '../files/files';
import { FrameSocket, listenPrivately } from '../link/frame-socket';
import { checkClient, checkServer } from '../link/proof';
import type { Home, SocketName } from './home';

// A Unix socket is private by its folder. A pipe on Windows is not: anyone can list its name, read from it, or make it
// first. So there each listener takes a random name, and both sides prove that they can read a file in the data folder.

const PipeKey = z.object({ suffix: z.string(), secret: z.string() });

function keyPath(home: Home, name: SocketName): string {
  return home.path('run', `${name}.key`);
}

export async function listenOn(
  home: Home,
  name: SocketName,
  accept: (socket: FrameSocket) => void,
  platform: NodeJS.Platform = process.platform,
): Promise<Server> {
  if (platform !== 'win32') return listenPrivately(home.socket(name), accept);
  const key = { suffix: `-${crypto.randomUUID().slice(0, 8)}`, secret: crypto.randomUUID() };
  const server = await listenPrivately(home.socket(name) + key.suffix, (socket) =>
    checkClient(socket, key.secret, () => accept(socket)),
  );
  await writeJson(keyPath(home, name), key, { durable: false });
  return server;
}

/** Undefined if nobody of ours listens there. */
export async function connectTo(
  home: Home,
  name: SocketName,
  platform: NodeJS.Platform = process.platform,
): Promise<FrameSocket | undefined> {
  if (platform !== 'win32') return FrameSocket.connectIfListening(home.socket(name));
  const key = await readJson(keyPath(home, name), PipeKey);
  if (!key) return undefined;
  const socket = await FrameSocket.connectIfListening(home.socket(name) + key.suffix);
  let isOurs = false;
  try {
    isOurs = socket !== undefined && (await checkServer(socket, key.secret));
    return isOurs ? socket : undefined;
  } finally {
    if (!isOurs) socket?.close();
  }
}
