import { once } from 'node:events';
import { access, constants, open, stat } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import { spawnProgram } from './command-line';
import type { Environment } from './environment';
import { pathEntries } from './environment';

/** Finds a program as a shell would. A name with a slash in it is taken from `cwd`. */
export async function findProgram(name: string, env: Environment, cwd: string): Promise<string | undefined> {
  const folders = basename(name) === name ? pathEntries(env) : [''];
  const endings = process.platform === 'win32' ? ['.exe', '.cmd', '.bat', ''] : [''];
  for (const candidate of folders.flatMap((folder) => endings.map((ending) => resolve(cwd, folder, name + ending)))) {
    try {
      await access(candidate, constants.X_OK);
      if ((await stat(candidate)).isFile()) return candidate;
    } catch {
      // Not this one.
    }
  }
  return undefined;
}

export interface ProgramOptions {
  env: Environment;
  cwd?: string;
  timeoutMs?: number;
  /** Its output goes to this new file, and is not given back. */
  outputFile?: string;
  /** Without our terminal, which an interactive shell would take from us. */
  isDetached?: boolean;
}

/** Runs a short command, with no shell and no input, and gives its output. A failure carries its last words. */
export async function runProgram(file: string, args: string[], options: ProgramOptions): Promise<string> {
  const { env, cwd, timeoutMs: timeout = 30_000, outputFile, isDetached } = options;
  const detached = isDetached && process.platform !== 'win32';
  const output = outputFile === undefined ? undefined : await open(outputFile, 'wx', 0o600);
  try {
    const child = spawnProgram(file, args, {
      env,
      cwd,
      timeout,
      detached,
      stdio: ['ignore', output?.fd ?? 'pipe', 'pipe'],
    });
    const read = (stream: Readable | null): Promise<string> => (stream ? text(stream) : Promise.resolve(''));
    const [[code, signal], stdout, stderr] = await Promise.all([
      once(child, 'close'),
      read(child.stdout),
      read(child.stderr),
    ]);
    if (code === 0) return stdout;
    const ending = child.killed
      ? `did not finish within ${timeout / 1000} seconds`
      : `ended with ${signal ?? `code ${code}`}`;
    throw new Error(stripVTControlCharacters(stderr).trim().split('\n').at(-1) || `${basename(file)} ${ending}`);
  } finally {
    await output?.close();
  }
}
