import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { controlRequests } from '@shared/contract';
import { Home } from '../system/home/home';
import { appCommand } from '../system/home/runtime';
import { Caller } from '../system/link/calls';
import { FrameSocket } from '../system/link/frame-socket';
import { childEnvironment } from '../system/processes/environment';

const START_TIMEOUT_MS = 60_000;
const CHECK_MS = 30;

export type App = Caller<typeof controlRequests>;

function connect(home: Home): Promise<FrameSocket | undefined> {
  return FrameSocket.connect(home.socket('control')).catch(() => undefined);
}

async function startApp(home: Home): Promise<FrameSocket> {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new Error('Recto is not running, and there is no display to open it on. Run this from a desktop session.');
  }
  const [file, ...args] = appCommand();
  const env = childEnvironment(process.env, { RECTO_HOME: home.root });
  const child = spawn(file, args, { env, detached: true, stdio: 'ignore' });
  await once(child, 'spawn').catch(() => {
    throw new Error(`Recto is no longer at ${file}. Open it once from where it is now.`);
  });
  child.unref();
  for (const deadline = Date.now() + START_TIMEOUT_MS; Date.now() < deadline; await delay(CHECK_MS)) {
    const socket = await connect(home);
    if (socket) return socket;
    // It exits 0 when another copy is starting at the same moment.
    if (child.exitCode || child.signalCode) break;
  }
  throw new Error(`Recto did not start. See ${home.path('logs', 'main.log')}.`);
}

export async function isAppRunning(): Promise<boolean> {
  const socket = await connect(new Home());
  socket?.close();
  return Boolean(socket);
}

/** Connects to the running app for the length of `use`. */
export async function withApp<T>(use: (app: App) => Promise<T>, { start = false } = {}): Promise<T> {
  const home = new Home();
  const socket = (await connect(home)) ?? (start ? await startApp(home) : undefined);
  if (!socket) throw new Error('Recto is not running. Start it with "recto".');
  try {
    return await use(new Caller(controlRequests, socket, 'Recto quit before it replied.'));
  } finally {
    socket.close();
  }
}
