import type { ChildProcess, SpawnOptions } from 'node:child_process';
import { spawn } from 'node:child_process';
import { userInfo } from 'node:os';
import type { Environment } from './environment';

export function userShell(env: NodeJS.ProcessEnv, platform: NodeJS.Platform = process.platform): string {
  if (platform === 'win32') return env.COMSPEC ?? 'cmd.exe';
  return env.SHELL || userInfo().shell || '/bin/sh';
}

/** The words that have the user's shell run a line. */
export function shellCommand(
  line: string,
  env: Environment,
  platform: NodeJS.Platform = process.platform,
): [string, ...string[]] {
  return [userShell(env, platform), ...(platform === 'win32' ? ['/d', '/s', '/c'] : ['-c']), line];
}

const CMD_SPECIAL = /[()[\]%!^"`<>&|;, *?]/g;

/** Quotes a word for a program, then hides it from cmd.exe twice: once for us, and once for the batch file's `%*`. */
function quoteForBatch(word: string): string {
  if (/[\r\n]/.test(word)) throw new Error('On Windows, an argument of a .cmd program cannot hold a line break.');
  const quoted = `"${word.replace(/(\\*)("|$)/g, (_all, slashes: string, quote: string) => slashes + slashes + (quote && '\\"'))}"`;
  return quoted.replace(CMD_SPECIAL, '^^^$&');
}

/**
 * Only cmd.exe can start a batch file, and it reads its command line by rules of its own. For a batch file, or a line
 * for cmd.exe itself, this gives the line exactly as it must be passed.
 */
export function windowsCommand(
  file: string,
  args: string[],
  env: Environment,
  platform: NodeJS.Platform = process.platform,
): { file: string; line: string } | undefined {
  if (platform !== 'win32') return undefined;
  if (args.length === 4 && args.slice(0, 3).join(' ') === '/d /s /c') return { file, line: `/d /s /c "${args[3]}"` };
  if (!/\.(cmd|bat)$/i.test(file)) return undefined;
  return {
    file: env.COMSPEC ?? 'cmd.exe',
    line: `/d /s /c "${[file.replace(CMD_SPECIAL, '^$&'), ...args.map(quoteForBatch)].join(' ')}"`,
  };
}

export function spawnProgram(file: string, args: string[], options: SpawnOptions & { env: Environment }): ChildProcess {
  const windows = windowsCommand(file, args, options.env);
  return spawn(windows?.file ?? file, windows ? [windows.line] : args, {
    ...options,
    windowsHide: true,
    windowsVerbatimArguments: Boolean(windows),
  });
}
