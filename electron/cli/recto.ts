import { resolve } from 'node:path';
import { UsageError } from '@shared/errors';
import { Option } from 'commander';
import { checkFolder, exists } from '../system/files/files';
import { callApp } from './app-client';
import { addCheckCommand } from './check-command';
import { doctor } from './doctor';
import { addHistoryCommands } from './history-commands';
import { addHomeCommands } from './home-commands';
import { newProgram, runCommandLine } from './program';
import { quit } from './quit';
import { addReviewCommands } from './review-commands';
import { addRunCommands } from './run-commands';
import { addSessionCommands } from './session-commands';
import { addTaskCommands } from './task-commands';
import { addUsageCommand } from './usage-command';
import { addWhyCommand } from './why-command';
import { addWorkspaceCommands } from './workspace-commands';

async function open(given: string | undefined): Promise<void> {
  const dir = given === undefined ? undefined : resolve(given);
  if (dir && /^[\w-]+$/.test(given ?? '') && !(await exists(dir))) {
    throw new UsageError(
      `"${given}" is not a command, and there is no folder of that name. "recto --help" lists the commands.`,
    );
  }
  if (dir) await checkFolder(dir);
  await callApp('app.open', { dir }, { start: 'window' });
}

const program = newProgram('recto', 'Coding agents in their real terminals, with a pane for the pages they publish.')
  .argument('[dir]', 'open the app on this workspace')
  .action(open);

addSessionCommands(program);
addTaskCommands(program);
addReviewCommands(program);
addCheckCommand(program);
addWhyCommand(program);
addHistoryCommands(program);
addUsageCommand(program);
addRunCommands(program);
addWorkspaceCommands(program);
addHomeCommands(program);

program
  .command('serve')
  .description('run sessions and pages with no window, until the app starts and takes over')
  .addOption(new Option('--for-ssh').hideHelp())
  .action(async (options: { forSsh?: boolean }) => (await import('./serve')).serve(options));
program
  .command('doctor')
  .description('check the agents, the PATH, the data folder, the PTY host and the hosts')
  .option('--json', 'as JSON')
  .action(doctor);
program
  .command('quit')
  .description('quit the app, or "recto serve"; agents keep running')
  .option('--stop-agents', 'stop them too; their tabs resume next time')
  .action(quit);

runCommandLine(program);
