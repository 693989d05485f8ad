import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import type { controlRequests } from '@shared/contract';
import { FOR_THE_WINDOW } from '@shared/viewers';
import type { z } from 'zod';
import { type Control, connectToCore } from '../core/control-socket';
import { sandboxFault } from '../system/home/chromium-sandbox';
import { Home } from '../system/home/home';
import { ensureWritable } from '../system/home/lock';
import { appCommand } from '../system/home/runtime';
import { connectTo } from '../system/home/sockets';
import { keepTrying } from '../system/link/reconnect';
import { childEnvironment } from '../system/processes/environment';
import { withCarriedVariables } from '../system/processes/node-mode';

const START_TIMEOUT_MS = 60_000;
const LAST_LINES_SHOWN = 3;

/** Undefined if there is no window yet. */
async function connectToWindow(home: Home): Promise<Control | undefined> {
  const control = await connectToCore(home);
  if (control && (await control.call('app.describe', undefined)).hasWindow) return control;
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
  const env = withCarriedVariables(childEnvironment(process.env, { RECTO_HOME: home.root }));
  // Chromium may end before any code of ours has run, and says why only here.
  const errorsPath = home.path('electron', 'stderr.log');
  const errors = openSync(errorsPath, 'w', 0o600);
  const child = spawn(file, args, { env, detached: true, stdio: ['ignore', 'ignore', errors] });
  closeSync(errors);
  await once(child, 'spawn').catch(() => {
    throw new Error(`Recto is no longer at ${file}. Open it once from where it is now.`);
  });
  child.unref();
  const started = await keepTrying(async () => {
    // The app exits 0 when another copy is starting at the same moment.
    const hasFailed = child.exitCode || child.signalCode;
    return (await connectToWindow(home).catch(() => undefined)) ?? (hasFailed ? false : undefined);
  }, AbortSignal.timeout(START_TIMEOUT_MS));
  if (started) return started;
  const fault = sandboxFault(file);
  if (fault) throw new Error(`Recto did not start. ${fault.detail}. Run this, then try again:\n  ${fault.fix}`);
  const lastWords = readFileSync(errorsPath, 'utf8').trim().split('\n').slice(-LAST_LINES_SHOWN).join('\n');
  throw new Error(
    `Recto did not start. ${lastWords ? `It said:\n${lastWords}` : `See ${home.path('logs', 'main.log')}.`}`,
  );
}

export async function isAppRunning(): Promise<boolean> {
  const socket = await connectTo(new Home(), 'control');
  socket?.close();
  return Boolean(socket);
}

type Requests = typeof controlRequests;

/**
 * Makes one request of the running core, the app's or that of `recto serve`. With `start`, the app is started if there
 * is no core, or if there is no window.
 */
export async function callApp<Name extends keyof Requests>(
  name: Name,
  input: z.input<Requests[Name]['input']>,
  { start }: { start?: 'core' | 'window' } = {},
): Promise<z.output<Requests[Name]['output']>> {
  const home = new Home();
  const control =
    (await (start === 'window' ? connectToWindow(home) : connectToCore(home))) ?? (start && (await startApp(home)));
  if (!control) throw new Error('Recto is not running. Start it with "recto".');
  return control.call(name, input).finally(() => control.close());
}

/** A tab that a session's program opens stays behind, since the user may be typing to that program. */
export const viewer = process.env.RECTO_SESSION ? undefined : FOR_THE_WINDOW;
