import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { homedir } from 'node:os';
import { basename } from 'node:path';
import { userShell } from './command-line';
import { childEnvironment, type Environment, joinPaths, pathEntries, withoutLeftovers } from './environment';
import { endProcessTree } from './process-tree';

const TIMEOUT_MS = 8000;

export interface LoginEnvironment {
  env: Environment;
  /** Why the shell's own environment could not be had. */
  problem?: string;
}

/** Asks the user's login shell for its environment: an app started from the dock has little of it. */
export async function readLoginEnvironment(
  source: NodeJS.ProcessEnv,
  timeoutMs: number = TIMEOUT_MS,
): Promise<LoginEnvironment> {
  const inherited = childEnvironment(source);
  if (process.platform === 'win32') return { env: inherited };
  const shell = userShell(source);
  try {
    const login = withoutLeftovers(await askShell(shell, inherited, timeoutMs));
    // Some /etc/profile files reset PATH; what we were started with still counts, after the shell's own.
    return { env: { ...login, PATH: joinPaths([...pathEntries(login), ...pathEntries(inherited)]) } };
  } catch (error) {
    const problem = `Your login shell (${shell}) ${(error as Error).message}, so sessions get the environment that Recto started with, and agents on your PATH may not be found. Check its start-up files.`;
    return { env: inherited, problem };
  }
}

function askShell(shell: string, env: Environment, timeoutMs: number): Promise<Environment> {
  // Start-up files print banners; the marks set our part apart.
  const mark = randomUUID();
  const command = `printf ${mark}; /usr/bin/env -0; printf ${mark}`;
  // csh takes -l only as its sole flag.
  const flags = /csh$/.test(basename(shell)) ? ['-ic'] : ['-i', '-l', '-c'];
  const child = spawn(shell, [...flags, command], {
    env,
    cwd: homedir(),
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  return new Promise<Environment>((resolve, reject) => {
    const timer = setTimeout(() => {
      reject(new Error(`timed out: it did not finish starting within ${timeoutMs / 1000} seconds`));
      if (child.pid) void endProcessTree({ pid: child.pid });
    }, timeoutMs);
    child.on('error', (error) => reject(new Error(`could not be started (${error.message})`)));
    child.on('close', () => {
      clearTimeout(timer);
      reject(new Error('exited before it reported its environment'));
    });
    let output = '';
    child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
      output += chunk;
      const [, listing, after] = output.split(mark);
      if (listing === undefined || after === undefined) return;
      clearTimeout(timer);
      const pairs = listing.split('\0').flatMap((entry) => (entry ? [entry.split(/=(.*)/s, 2)] : []));
      resolve(Object.fromEntries(pairs));
    });
  });
}
