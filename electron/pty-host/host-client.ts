import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { messageOf } from '@shared/errors';
import type { Home } from '../system/home/home';
import { entryScript, lastingRuntime } from '../system/home/runtime';
import { connectTo } from '../system/home/sockets';
import type { FrameSocket } from '../system/link/frame-socket';
import { keepTrying } from '../system/link/reconnect';
import { childEnvironment } from '../system/processes/environment';
import { inNodeMode } from '../system/processes/node-mode';
import { endProcessTree } from '../system/processes/process-tree';
import { PROTOCOL_VERSION, Welcome } from './protocol';

const GREETING_MS = 10_000;
const START_TIMEOUT_MS = 15_000;
/** Unbounded, V8's young heap grows by tens of megabytes in a flood, and is not given back. */
const HEAP_FLAG = '--max-semi-space-size=4';

/** One connection to the PTY host, just after its greeting. */
export interface PtyHostConnection {
  socket: FrameSocket;
  welcome: Welcome;
}

export function isUsable({ protocol }: Welcome): boolean {
  return protocol === PROTOCOL_VERSION;
}

/** Undefined if the connection ends first. */
function greet(socket: FrameSocket, signal: AbortSignal): Promise<PtyHostConnection | undefined> {
  const giveUp = (): void => socket.close();
  signal.addEventListener('abort', giveUp);
  return new Promise<PtyHostConnection | undefined>((resolve) => {
    socket.onMessage = (message) => {
      socket.onMessage = () => {};
      resolve({ socket, welcome: Welcome.parse(message) });
    };
    void socket.closed.then(() => resolve(undefined));
    socket.send({ hello: PROTOCOL_VERSION });
  }).finally(() => signal.removeEventListener('abort', giveUp));
}

/** Undefined if nothing listens on its socket. Throws if something does, and has not replied when `signal` aborts. */
export async function connectToPtyHost(
  home: Home,
  signal: AbortSignal = AbortSignal.timeout(GREETING_MS),
): Promise<PtyHostConnection | undefined> {
  const found = await keepTrying(async () => {
    const socket = await connectTo(home, 'host').catch(() => 'busy' as const);
    if (socket === 'busy') return undefined;
    return socket ? greet(socket, signal) : 'nobody';
  }, signal);
  if (!found) throw new Error('The PTY host is not answering.');
  return found === 'nobody' ? undefined : found;
}

export async function startPtyHost(home: Home): Promise<PtyHostConnection> {
  const runtime = await lastingRuntime(home);
  const child = spawn(runtime.executable, [HEAP_FLAG, entryScript('host', runtime)], {
    cwd: home.root,
    env: inNodeMode(childEnvironment(process.env, { RECTO_HOME: home.root })),
    detached: true,
    stdio: 'ignore',
  });
  child.unref();
  // A PTY host that never ran has no log to point to.
  await once(child, 'spawn').catch((error: unknown) => {
    throw new Error(`The PTY host could not be started in ${home.root}: ${messageOf(error)}.`);
  });
  const timeUp = AbortSignal.timeout(START_TIMEOUT_MS);
  const started = await keepTrying(async () => {
    // The new PTY host also exits when another PTY host got there first, and that one will do.
    const hasExited = child.exitCode !== null;
    return (await connectToPtyHost(home, timeUp)) ?? (hasExited ? false : undefined);
  }, timeUp);
  if (!started) throw new Error(`The PTY host did not start. See ${home.path('logs', 'host.log')}.`);
  return started;
}

/** Ends a PTY host of any version, and the programs in it. */
export async function stopPtyHost({ welcome, socket }: PtyHostConnection): Promise<void> {
  await Promise.all(welcome.running.map(({ pid }) => endProcessTree({ pid, spareDetached: true })));
  process.kill(welcome.pid, 'SIGTERM');
  await socket.closed;
}
