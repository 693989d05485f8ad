import { win32 } from 'node:path';
import { quoteWord } from '@shared/quote';
import { exists } from '../../system/files/files';
import type { Home } from '../../system/home/home';
import type { Environment } from '../../system/processes/environment';

/** The shell that Claude Code runs hooks and the status line in. */
export interface HookShell {
  /** The words that have it run a line, which is added to them. */
  prefix: string[];
  /** A line that runs `recto-hook` for one kind of hook, and a session's folder. */
  hookLine(home: Home, kind: string, folder: string): string;
}

/** PowerShell takes curly quotes for quotes too. */
function quoteForPowerShell(word: string): string {
  return `'${word.replace(/['‘’‚‛]/g, '$&$&')}'`;
}

const POWERSHELL: HookShell = {
  prefix: ['powershell.exe', '-NoProfile', '-NonInteractive', '-Command'],
  hookLine: (home, kind, folder) =>
    [
      // As an argument of a batch file, an "&" in it would end the command.
      `$env:RECTO_HOOK_FOLDER = ${quoteForPowerShell(folder)}`,
      `& ${quoteForPowerShell(home.launcher('recto-hook', 'win32'))} ${kind}`,
      // PowerShell would turn the code that wakes Claude Code into 1.
      'exit $LASTEXITCODE',
    ].join('; '),
};

/** Git Bash must not start a batch file: cmd.exe loses the quotes around its path once an argument has quotes too. */
function shLike(program: string, spell: (word: string) => string): HookShell {
  return {
    prefix: [program, '-c'],
    hookLine: (home, kind, folder) => [home.shLauncher('recto-hook'), kind, folder].map(spell).join(' '),
  };
}

/** On Windows it is Git Bash where that is installed, and otherwise PowerShell. */
export async function hookShellOf(
  env: Environment,
  platform: NodeJS.Platform = process.platform,
  isThere: (path: string) => Promise<boolean> = exists,
): Promise<HookShell> {
  if (platform !== 'win32') return shLike('/bin/sh', quoteWord);
  const gitFolders = (env.PATH ?? '').split(';').filter((folder) => /git/i.test(folder));
  const candidates = [
    ...(env.CLAUDE_CODE_GIT_BASH_PATH ? [env.CLAUDE_CODE_GIT_BASH_PATH] : []),
    win32.join(env.ProgramFiles ?? 'C:\\Program Files', 'Git', 'bin', 'bash.exe'),
    ...gitFolders.map((folder) => win32.join(folder, '..', 'bin', 'bash.exe')),
  ];
  for (const bash of candidates) {
    if (await isThere(bash)) return shLike(bash, (word) => quoteWord(word.replaceAll('\\', '/')));
  }
  return POWERSHELL;
}
