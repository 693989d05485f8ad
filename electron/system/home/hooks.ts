import { once } from 'node:events';
import { homedir } from 'node:os';
import { messageOf } from '@shared/errors';
import type { Settings } from '@shared/settings';
import { shellCommand, spawnProgram } from '../processes/command-line';
import type { Environment } from '../processes/environment';
import { childEnvironment } from '../processes/environment';
import { endProcessTree } from '../processes/process-tree';
import type { Home } from './home';

const TIMEOUT_MS = 60_000;

export interface HookEvent {
  event: keyof Settings['hooks'];
  [detail: string]: unknown;
}

/** Runs the user's command for an event, if they have set one. Nothing should wait for this. */
export async function runHook(
  hooks: Settings['hooks'],
  event: HookEvent,
  home: Home,
  userEnv: Environment,
): Promise<void> {
  const line = hooks[event.event]?.trim();
  if (!line) return;
  const env = childEnvironment(userEnv, { RECTO_HOME: home.root });
  const [file, ...args] = shellCommand(line, env);
  const child = spawnProgram(file, args, {
    env,
    cwd: homedir(),
    detached: process.platform !== 'win32',
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  child.stdin?.on('error', () => {}).end(`${JSON.stringify({ version: 1, at: new Date().toISOString(), ...event })}\n`);
  let isLate = false;
  const timer = setTimeout(() => {
    isLate = true;
    void endProcessTree({ pid: child.pid });
  }, TIMEOUT_MS);
  const problem = await once(child, 'exit').then(
    ([code, signal]) => code !== 0 && `ended with ${signal ?? `code ${code}`}`,
    messageOf,
  );
  clearTimeout(timer);
  if (problem)
    throw new Error(
      `Your ${event.event} hook failed: it ${isLate ? `took over ${TIMEOUT_MS / 1000} seconds` : problem}.`,
    );
}
