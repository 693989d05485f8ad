import { win32 } from 'node:path';

/** The variables that name a folder whose path holds the user's name. */
const USER_FOLDERS = ['LOCALAPPDATA', 'APPDATA', 'USERPROFILE'];
const NOT_ASCII = /\P{ASCII}/u;

/** A whole path as a batch file spells it. One that is not ASCII is given from one of the user's folders, if it is in one. */
export function batchPath(path: string, env: NodeJS.ProcessEnv): string {
  const literal = (text: string): string => text.replaceAll('%', '%%');
  for (const name of NOT_ASCII.test(path) ? USER_FOLDERS : []) {
    const inside = env[name] && win32.relative(env[name], path);
    if (inside && !inside.startsWith('..') && !win32.isAbsolute(inside)) return `%${name}%\\${literal(inside)}`;
  }
  return literal(path);
}

/**
 * The lines that run a command with the batch file's own arguments. We write UTF-8, and cmd.exe reads each line in the
 * console's code page, so that is changed for the one line that is not ASCII.
 */
export function batchCall(paths: string[]): string[] {
  const command = paths.map((path) => `"${path}"`).join(' ');
  if (!NOT_ASCII.test(command)) return [`${command} %*`];
  // chcp would swallow the standard input that is meant for the command.
  return [
    `for /f "tokens=2 delims=:." %%p in ('chcp ^<nul') do set RECTO_CODE_PAGE=%%p`,
    'chcp 65001 <nul >nul',
    `chcp %RECTO_CODE_PAGE% <nul >nul & ${command} %*`,
  ];
}
