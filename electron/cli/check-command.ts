import type { CheckReport } from '@shared/check';
import { UsageError } from '@shared/errors';
import type { Command } from 'commander';
import { callApp } from './app-client';
import { printJson, printText, type Reporting } from './program';
import { checkTogether } from './together-command';

interface Flags extends Reporting {
  together?: boolean;
  dir?: string;
}

const VERDICTS: Record<CheckReport['state'], string> = {
  passed: 'The check passed',
  failed: 'The check failed',
  'timed-out': 'The check ran out of time',
  'not-started': 'The check could not start',
  stale: 'The check is of no one set of files',
  cancelled: 'The check was stopped, by the user or by a newer turn',
};

async function check(id: string | undefined, flags: Flags): Promise<void> {
  if (flags.together) {
    if (id !== undefined) throw new UsageError('--together takes no session. Name the repository with --dir.');
    return checkTogether(flags);
  }
  if (flags.dir !== undefined) throw new UsageError('--dir needs --together.');
  if (id === undefined) throw new UsageError('Name a session, as "recto ls" lists it, or give --together.');
  const report = await callApp('checks.run', { id });
  const { state, seconds, log, headline } = report;
  if (state !== 'passed') process.exitCode = 1;
  if (flags.json) return printJson(report);
  const verdict = `${VERDICTS[state]} (${seconds.toFixed(1)} s).`;
  printText([log, verdict, !log.includes(headline ?? '') && headline].filter(Boolean).join('\n'));
}

export function addCheckCommand(program: Command): void {
  program
    .command('check')
    .description('run the project’s check in a session’s checkout, and exit 0 if it passed')
    .argument('[id]', 'the session')
    .option('--together', 'run it on the base with all of a repository’s finished tasks merged in')
    .option('--dir <dir>', 'with --together, a folder of the repository (default: this one)')
    .option('--json', 'as JSON')
    .action(check);
}
