import { setTimeout as delay } from 'node:timers/promises';
import type { Command } from 'commander';
import { RunFiles } from '../core/runs/run-files';
import { connectToPtyHost, stopPtyHost } from '../pty-host/host-client';
import { readOrEmpty } from '../system/files/files';
import { Home } from '../system/home/home';
import { installShim, shimPath, shimText } from '../system/home/launchers';
import { moveHome } from '../system/home/move-home';
import { interruption, printJson, printText, type Reporting } from './program';
import { quit } from './quit';

const PTY_HOST_EXIT_MS = 20_000;

/** Refuses while anything is live, and otherwise waits until neither the app nor its PTY host has the folder open. */
async function release(home: Home): Promise<void> {
  for (const files of await RunFiles.all(home)) {
    const record = await files.current();
    if (record && !record.result) throw new Error(`A run is still going. Wait for it, or: recto runs stop ${files.id}`);
  }
  const refuse = (): never => {
    throw new Error('Sessions are still running. To stop them first: recto quit --stop-agents');
  };
  const before = await connectToPtyHost(home);
  before?.socket.close();
  if (before?.welcome.running.length) refuse();
  await quit({});
  for (const deadline = performance.now() + PTY_HOST_EXIT_MS; ; await delay(50)) {
    const ptyHost = await connectToPtyHost(home);
    if (!ptyHost) return;
    if (ptyHost.welcome.running.length === 0 && performance.now() < deadline) await stopPtyHost(ptyHost);
    else {
      ptyHost.socket.close();
      refuse();
    }
  }
}

export function addHomeCommands(program: Command): void {
  program
    .command('home')
    .description('print where the data folder is')
    .option('--json', 'as JSON')
    .action(({ json }: Reporting) => (json ? printJson({ path: new Home().root }) : console.log(new Home().root)))
    .command('move')
    .description('move the data folder; the app quits if it is open')
    .argument('<dir>', 'a new or empty folder')
    .option('--json', 'as JSON')
    .action(async (dir: string, { json }: Reporting) => {
      const home = new Home();
      // The folder may hold a copy of the app, whose archive must be moved as the file that it is.
      Object.assign(process, { noAsar: true });
      const moved = await moveHome(home, dir, () => release(home), interruption());
      if ((await readOrEmpty(shimPath())) === shimText(home.launcher('recto'))) await installShim(new Home(moved.path));
      if (json) return printJson({ ...moved, from: home.root });
      printText(
        moved.how === 'renamed'
          ? `Moved to ${moved.path}`
          : `Copied to ${moved.path} and checked. ${home.root} is no longer used, and can be deleted.`,
      );
    });
}
