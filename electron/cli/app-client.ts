import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type Control, connectToCore, hasWindow } from '../core/control-socket';
import { Home } from '../system/home/home';
import { ensureWritable } from '../system/home/lock';
import { appCommand } from '../system/home/runtime';
import { FrameSocket } from '../system/link/frame-socket';
import { keepTrying } from '../system/link/reconnect';
import { childEnvironment } from '../system/processes/environment';

const START_TIMEOUT_MS = 60_000;

/** Undefined if there is no window yet. */
async function connectToWindow(home: Home): Promise<Control | undefined> {
  const control = await connectToCore(home);
  if (control && (await hasWindow(control))) return control;
  control?.close();
  return undefined;
}

async function startApp(home: Home): Promise<Control> {
  const lack = !process.versions.electron
    ? 'this is a plain Node, which cannot open it'
    : process.platform === 'linux' &&
      !process.env.DISPLAY &&
      !process.env.WAYLAND_DISPLAY &&
      'there is no display to open it on';
  if (lack)
    throw new Error(
      `The Recto window is not running, and ${lack}. Run this from a desktop session, or work without a window: recto serve`,
    );
  // The app would say so too, but in a dialog.
  ensureWritable(home, 'electron');
  const [file, ...args] = appCommand();
  const env = childEnvironment(process.env, { RECTO_HOME: home.root });
  const child = spawn(file, args, { env, detached: true, stdio: 'ignore' });
  await once(child, 'spawn').catch(() => {
    throw new Error(`Recto is no longer at ${file}. Open it once from where it is now.`);
  });
  child.unref();
  const started = await keepTrying(async () => {
    // It exits 0 when another copy is starting at the same moment.
    const hasFailed = child.exitCode || child.signalCode;
    return (await connectToWindow(home).catch(() => undefined)) ?? (hasFailed ? false : undefined);
  }, AbortSignal.timeout(START_TIMEOUT_MS));
  if (!started) throw new Error(`Recto did not start. See ${home.path('logs', 'main.log')}.`);
  return started;
}

export async function isAppRunning(): Promise<boolean> {
  const socket = await FrameSocket.connectIfListening(new Home().socket('control'));
  socket?.close();
  return Boolean(socket);
}

/**
 * Connects to the running core, the app's or that of `recto serve`, for the length of `use`. With `start`, the app is
 * started if there is no core, or if there is no window.
 */
export async function withApp<T>(
  use: (app: Control) => Promise<T>,
  { start }: { start?: 'core' | 'window' } = {},
): Promise<T> {
  const home = new Home();
  const control =
    (await (start === 'window' ? connectToWindow(home) : connectToCore(home))) ?? (start && (await startApp(home)));
  if (!control) throw new Error('Recto is not running. Start it with "recto".');
  return use(control).finally(() => control.close());
}
