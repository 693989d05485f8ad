import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { open, readFile, rename, rm, symlink } from 'node:fs/promises';
import { connect, type Socket } from 'node:net';
import { Refusal } from '@shared/errors';
import { connectToCore } from '../../core/control-socket';
import type { Home } from '../../system/home/home';
import { ensureWritable } from '../../system/home/lock';
import { entryScript } from '../../system/home/runtime';
import { keepTrying } from '../../system/link/reconnect';
import { childEnvironment, type Environment } from '../../system/processes/environment';
import { inNodeMode } from '../../system/processes/node-mode';
import { isLaterBuild, noteUse, ownBuild } from './builds';
import { surviveLogout } from './logout';

const START_MS = 60_000;
/** A core that is quitting holds the data folder a moment longer, and ours then gives up. */
const STARTS = 4;

/** Each connection forwards the user's agent at a new path, and sessions keep the one that they started with. */
async function lastingAgentSocket(home: Home): Promise<Environment> {
  const forwarded = process.env.SSH_AUTH_SOCK;
  if (!forwarded) return {};
  const [link, next] = [home.path('run', 'agent.sock'), home.path('run', `agent-${process.pid}`)];
  await rm(next, { force: true });
  await symlink(forwarded, next);
  await rename(next, link);
  return { SSH_AUTH_SOCK: link };
}

/** False if there is none, or if it has been asked to make way. Throws if one is there and silent: it is not dead for that. */
async function hasUsableCore(home: Home): Promise<boolean> {
  const control = await connectToCore(home);
  if (!control) return false;
  try {
    const { hasWindow, build } = await control.call('app.describe', undefined);
    if (hasWindow)
      throw new Refusal(
        `The Recto app is open there, on ${home.root}. Quit it there, or name another folder for Recto.`,
      );
    if (build && !isLaterBuild(await ownBuild(), build)) return true;
    await control.call('app.quit', { stopAgents: false }).catch(() => {});
    return false;
  } finally {
    control.close();
  }
}

async function startServing(home: Home, prefix: string[], env: Environment): Promise<ChildProcess> {
  const [file = '', ...args] = [...prefix, process.execPath, entryScript('recto'), 'serve', '--for-ssh'];
  const errors = await open(home.path('run', 'serve.log'), 'w', 0o600);
  try {
    const child = spawn(file, args, { cwd: home.root, env, detached: true, stdio: ['ignore', 'ignore', errors.fd] });
    await once(child, 'spawn');
    child.unref();
    return child;
  } finally {
    await errors.close();
  }
}

/** On a host: finds the core, starts it, or replaces an older one. Sessions live through all three. */
export async function joinCore(home: Home): Promise<{ socket: Socket; notes: string[] }> {
  ensureWritable(home, 'run');
  // Neither is worth failing for, as on a full disk.
  const [agent] = await Promise.all([lastingAgentSocket(home).catch(() => ({})), noteUse().catch(() => {})]);
  const env = inNodeMode(childEnvironment(process.env, { ...agent, RECTO_HOME: home.root }));
  const logout = surviveLogout(env);
  const started: ChildProcess[] = [];
  const isUp = await keepTrying(async () => {
    const last = started.at(-1);
    const isStarting = last && last.exitCode === null && last.signalCode === null;
    if (await hasUsableCore(home)) return true;
    if (!isStarting && started.length === STARTS) return false;
    if (!isStarting) started.push(await startServing(home, await (await logout).prefix(), env));
    return undefined;
  }, AbortSignal.timeout(START_MS));
  if (!isUp) {
    const said = await readFile(home.path('run', 'serve.log'), 'utf8').catch(() => '');
    // Not a refusal, which is never tried again: another computer's core may only be slow to start.
    throw new Error(
      `Recto did not start there. ${said.trim().slice(-1000) || `See ${home.path('logs', 'main.log')}.`}`,
    );
  }
  const socket = connect(home.socket('link'));
  await once(socket, 'connect');
  return { socket, notes: (await logout).notes };
}
