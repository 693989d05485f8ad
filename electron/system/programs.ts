import { execFile } from 'node:child_process';
import { constants } from 'node:fs';
import { access, stat } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { type Environment, pathEntries } from './environment';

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

/** Runs a short command, with no shell and no input, and gives its output. A failure carries its last words. */
export function runProgram(
  file: string,
  args: string[],
  options: { env: Environment; cwd?: string; timeoutMs?: number },
): Promise<string> {
  const { env, cwd, timeoutMs: timeout = 30_000 } = options;
  return new Promise((resolve, reject) => {
    const child = execFile(file, args, { env, cwd, timeout, maxBuffer: 64 << 20 }, (error, stdout, stderr) => {
      if (error) reject(new Error(stderr.trim().split('\n').at(-1) || error.message));
      else resolve(stdout);
    });
    child.stdin?.end();
  });
}
