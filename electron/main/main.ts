import { resolve } from 'node:path';
import { messageOf } from '@shared/errors';
import { app, dialog, Menu } from 'electron';
import { startFirstParts } from '../core/first-parts';
import { logError, logTo } from '../system/files/log';
import { Home } from '../system/home/home';
import { ensureWritable, lockHome } from '../system/home/lock';
import { serveWindowFiles } from './app-protocol';
import { createHiddenWindow } from './browser-window';
import { isInPassingFolder, offerMoveToApplications } from './install-folder';
import { keepChromiumLean } from './lean-chromium';
import { configureChromium, lockDown } from './lockdown';
import { openBoundsFile } from './window-bounds';
import { takeWindowRequests } from './window-requests';

/** The workspace named on the command line, as in `npm start -- DIR`. */
function workspaceArgument(): string | undefined {
  const words = process.argv.slice(1).filter((word) => !word.startsWith('-'));
  const dir = words[app.isPackaged ? 0 : 1];
  return dir && resolve(dir);
}

/** The other processes are started first, so that they get ready while this one loads the core. */
async function start(home: Home): Promise<void> {
  // Before the launchers are pointed at this folder.
  if (isInPassingFolder(process.execPath) && (await offerMoveToApplications())) return;
  if (!lockHome(home)) await (await import('../core/control-socket')).takeOverHome(home);
  const firstParts = startFirstParts({ home });
  const [bounds] = await Promise.all([openBoundsFile(home, firstParts.messages.add), app.whenReady()]);

  const lockedDown = lockDown();
  serveWindowFiles();
  const windowRequests = takeWindowRequests();
  const hiddenWindow = createHiddenWindow(bounds.value);
  const { runApp } = await import('./run-app');
  await runApp({ home, firstParts, bounds, hiddenWindow, windowRequests, lockedDown, dir: workspaceArgument() });
}

function fail(error: unknown): void {
  logError(error);
  console.error(`recto: ${messageOf(error)}`);
  void app.whenReady().then(() => {
    dialog.showErrorBox('Recto could not start', messageOf(error));
    app.exit(1);
  });
}

try {
  const home = new Home();
  logTo(home.path('logs', 'main.log'));
  process.on('uncaughtException', logError).on('unhandledRejection', logError);
  // Otherwise Electron takes a lock that it cannot write for another copy's, and exits without a word.
  ensureWritable(home, 'electron');
  for (const name of ['userData', 'sessionData', 'crashDumps'] as const) app.setPath(name, home.path('electron'));
  configureChromium();
  keepChromiumLean();
  // Or Electron builds its default one first.
  Menu.setApplicationMenu(null);
  if (app.requestSingleInstanceLock({ dir: workspaceArgument() })) start(home).catch(fail);
  else app.exit();
} catch (error) {
  fail(error);
}
