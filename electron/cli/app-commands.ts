import { type Command, Option } from 'commander';
import type { Reporting } from './program';
import { quit } from './quit';

export function addAppCommands(program: Command): void {
  program
    .command('serve')
    .description('run sessions and pages with no window, until the app starts and takes over')
    .addOption(new Option('--for-ssh').hideHelp())
    .action(async (options: { forSsh?: boolean }) => (await import('./serve')).serve(options));
  program
    .command('doctor')
    .description('check the agents, the PATH, the data folder, the PTY host and the hosts')
    .option('--json', 'as JSON')
    .action(async (options: Reporting) => (await import('./doctor')).doctor(options));
  program
    .command('quit')
    .description('quit the app, or "recto serve"; agents keep running')
    .option('--stop-agents', 'stop them too; their tabs resume next time')
    .action(quit);
}
