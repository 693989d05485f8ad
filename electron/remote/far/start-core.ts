import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { open, readFile } from 'node:fs/promises';
import { connect, type Socket } from 'node:net';
import { Refusal } from '@shared/errors';
import { connectToCore } from '../../core/control-socket';
import type { Home } from '../../system/home/home';
import { ensureWritable } from '../../system/home/lock';
import { entryScript } from '../../system/home/runtime';
import { keepTrying } from '../../system/link/reconnect';
import { childEnvironment, type Environment } from '../../system/processes/environment';
import { inNodeMode } from '../../system/processes/node-mode';
import { agentVariables, bringsFirstAgent, linkToAgent } from './agent-socket';
import { isLaterBuild, noteUse, ownBuild } from './builds';
import { surviveLogout } from './logout';

const START_MS = 60_000;
/** A core that is quitting holds the data folder a moment longer, and ours then gives up. */
const STARTS = 4;

/** False if there is none, or if it has been asked to make way. Throws if one is there and silent: it is not dead for that. */
async function hasUsableCore(home: Home, mustMakeWay: boolean): Promise<boolean> {
  const control = await connectToCore(home);
  if (!control) return false;
  try {
    const { hasWindow, build } = await control.call('app.describe', undefined);
    if (hasWindow)
      throw new Refusal(
        `The Recto app is open there, on ${home.root}. Quit it there, or name another folder for Recto.`,
      );
    if (!mustMakeWay && build && !isLaterBuild(await ownBuild(), build)) return true;
    await control.call('app.quit', { stopAgents: false }).catch(() => {});
    return false;
  } finally {
    control.close();
  }
}

async function startServing(home: Home, prefix: string[], env: Environment): Promise<ChildProcess> {
  const [file = '', ...args] = [...prefix, process.execPath, entryScript('recto'), 'serve', '--for-ssh'];
  const agent = await agentVariables(home).catch(() => ({}));
  const errors = await open(home.path('run', 'serve.log'), 'w', 0o600);
  try {
    const child = spawn(file, args, {
      cwd: home.root,
      env: { ...env, ...agent },
      detached: true,
      stdio: ['ignore', 'ignore', errors.fd],
    });
    await once(child, 'spawn');
    child.unref();
    return child;
  } finally {
    await errors.close();
  }
}

/** On a host: finds the core, starts it, or replaces one that is older or lacks our ssh agent. Sessions live on. */
export async function joinCore(home: Home): Promise<{ socket: Socket; notes: string[] }> {
  ensureWritable(home, 'run');
  // Neither this nor the link to the ssh agent is worth failing for, as on a full disk.
  await noteUse().catch(() => {});
  const env = inNodeMode(childEnvironment(process.env, { RECTO_HOME: home.root }));
  const logout = surviveLogout(env);
  const started: ChildProcess[] = [];
  const isUp = await keepTrying(async () => {
    const last = started.at(-1);
    const isStarting = last && last.exitCode === null && last.signalCode === null;
    if (await hasUsableCore(home, !last && bringsFirstAgent(home))) return true;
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
  await linkToAgent(home).catch(() => {});
  const socket = connect(home.socket('link'));
  await once(socket, 'connect');
  return { socket, notes: (await logout).notes };
}
