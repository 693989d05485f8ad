import { once } from 'node:events';
import { access, constants, open, stat } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import { spawnProgram } from './command-line';
import { childEnvironment, type Environment, pathEntries } from './environment';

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
  input?: string | Uint8Array;
  timeoutMs?: number;
  /** The program's output goes to this new file, and is not given back. */
  outputFile?: string;
  /** The program is ended once it has printed more than this. */
  maxBytes?: number;
  /** Without our terminal, which an interactive shell would take from us. */
  isDetached?: boolean;
}

export interface Finished {
  /** Null if a signal ended it. */
  code: number | null;
  stdout: Buffer;
  stderr: string;
  /** How it ended, to follow its name. */
  ending: string;
}

/** Runs a command with no shell. It throws only if the program cannot be started. */
export async function runToEnd(file: string, args: string[], options: ProgramOptions): Promise<Finished> {
  const { env, cwd, input, timeoutMs: timeout = 30_000, outputFile, maxBytes = Number.POSITIVE_INFINITY } = options;
  const detached = options.isDetached && process.platform !== 'win32';
  const output = outputFile === undefined ? undefined : await open(outputFile, 'wx', 0o600);
  try {
    const child = spawnProgram(file, args, {
      env,
      cwd,
      timeout,
      detached,
      stdio: [input === undefined ? 'ignore' : 'pipe', output?.fd ?? 'pipe', 'pipe'],
    });
    // A program that fails early reads none of it, and says why itself.
    child.stdin?.on('error', () => {}).end(input);
    const chunks: Buffer[] = [];
    let size = 0;
    child.stdout?.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > maxBytes) child.kill();
    });
    const [[code, signal], stderr] = await Promise.all([once(child, 'close'), child.stderr ? text(child.stderr) : '']);
    const ending = child.killed
      ? `did not finish within ${timeout / 1000} seconds`
      : `ended with ${signal ?? `code ${code}`}`;
    return { code, stdout: Buffer.concat(chunks), stderr: stripVTControlCharacters(stderr), ending };
  } finally {
    await output?.close();
  }
}

/** Runs a short command and gives its output. A failure carries its last words. */
export async function runProgram(file: string, args: string[], options: ProgramOptions): Promise<string> {
  const { code, stdout, stderr, ending } = await runToEnd(file, args, options);
  if (code === 0) return new TextDecoder().decode(stdout);
  throw new Error(stderr.trim().split('\n').at(-1) || `${basename(file)} ${ending}`);
}

/** Runs one of the system's own tools, such as `ps`, in the environment that this process was given. */
export function runSystemTool(file: string, args: string[]): Promise<string> {
  return runProgram(file, args, { env: childEnvironment(process.env) });
}
