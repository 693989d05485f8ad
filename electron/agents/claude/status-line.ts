import { join } from 'node:path';
import { quoteWord } from '@shared/quote';
import { writeIfChanged, writeJson } from '../../system/files/atomic-file';
import type { SessionContext } from '../agent';
import { hookShellOf } from './hook-shell';
import { claudeFiles } from './reports';

/** The full stop keeps the input's last line break, which `$(…)` would drop. */
function statusScript(statusFile: string, theirs: string | undefined): string {
  const file = quoteWord(statusFile);
  return `input=$(cat; echo .)
{ printf %s "\${input%.}" >${file}.$$ && mv -f ${file}.$$ ${file}; } 2>/dev/null
${theirs ? `printf %s "\${input%.}" | /bin/sh -c ${quoteWord(theirs)}` : 'true'}
`;
}

/** Gives the command that stores each update of the status line for the app, and then runs the user's own on it. */
export async function writeStatusCommand({ exchange, env }: SessionContext, theirs?: string): Promise<string> {
  const { home, agentFolder } = exchange;
  const files = claudeFiles(exchange);
  if (process.platform === 'win32') {
    const shell = await hookShellOf(env);
    // In a file, since it would not survive being an argument of our .cmd launcher.
    if (theirs) await writeJson(files.userStatusCommand, [...shell.prefix, theirs], { durable: false });
    return shell.hookLine(home, 'status', agentFolder);
  }
  // It runs at every update, and starting Node for that costs twenty times as much as a script.
  const script = join(agentFolder, 'status-line.sh');
  await writeIfChanged(script, statusScript(files.status, theirs));
  return `/bin/sh ${quoteWord(script)}`;
}
