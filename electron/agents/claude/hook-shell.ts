import { win32 } from 'node:path';
import { quoteWord } from '@shared/quote';
import { exists } from '../../system/files/files';
import type { Environment } from '../../system/processes/environment';

/** The shell that Claude Code runs hooks and the status line in. */
export interface HookShell {
  /** The words that have it run a line, which is added to them. */
  prefix: string[];
  /** A line that runs these words. */
  line(words: string[]): string;
}

const POWERSHELL: HookShell = {
  prefix: ['powershell.exe', '-NoProfile', '-NonInteractive', '-Command'],
  // Without the "&", a quoted path is only a string. PowerShell takes curly quotes for quotes too.
  line: (words) => `& ${words.map((word) => `'${word.replace(/['‘’‚‛]/g, '$&$&')}'`).join(' ')}`,
};

/** On Windows it is Git Bash where that is installed, and otherwise PowerShell. */
export async function hookShellOf(
  env: Environment,
  platform: NodeJS.Platform = process.platform,
  isThere: (path: string) => Promise<boolean> = exists,
): Promise<HookShell> {
  if (platform !== 'win32') return { prefix: ['/bin/sh', '-c'], line: (words) => words.map(quoteWord).join(' ') };
  const gitFolders = (env.PATH ?? '').split(';').filter((folder) => /git/i.test(folder));
  const candidates = [
    ...(env.CLAUDE_CODE_GIT_BASH_PATH ? [env.CLAUDE_CODE_GIT_BASH_PATH] : []),
    win32.join(env.ProgramFiles ?? 'C:\\Program Files', 'Git', 'bin', 'bash.exe'),
    ...gitFolders.map((folder) => win32.join(folder, '..', 'bin', 'bash.exe')),
  ];
  for (const bash of candidates) {
    if (await isThere(bash))
      return {
        prefix: [bash, '-c'],
        line: (words) => words.map((word) => quoteWord(word.replaceAll('\\', '/'))).join(' '),
      };
  }
  return POWERSHELL;
}
