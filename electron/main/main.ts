import { resolve } from 'node:path';
import { messageOf } from '@shared/errors';
import { app, dialog, Menu, powerMonitor, shell } from 'electron';
import { serveControlSocket, takeOverHome } from '../core/control-socket';
import { openCore } from '../core/core';
import { servePhones } from '../phone/phones';
import { openFleet } from '../remote/fleet';
import { logError, logTo } from '../system/files/log';
import { Home } from '../system/home/home';
import { ensureWritable, lockHome } from '../system/home/lock';
import { appHandlers } from './app-handlers';
import { serveSchemes } from './app-protocol';
import { runInBackground } from './background';
import { isAtDesk, noteLeaving } from './desk';
import { desktopHandlers } from './desktop-handlers';
import { isInPassingFolder, offerMoveToApplications } from './install-folder';
import { serveWindow } from './ipc';
import { keepAwakeWhileWorking } from './keep-awake';
import { keepChromiumLean } from './lean-chromium';
import { configureChromium } from './lockdown';
import { installMenu } from './menu';
import { notifyOfInbox } from './notifications';
import { lazyPreviewHandlers } from './preview-handlers';
import { AppWindow } from './window';
import { openBoundsFile } from './window-bounds';
import { openViewFile, WindowView } from './window-view';

/** The workspace named on the command line, as in `npm start -- DIR`. */
function workspaceArgument(): string | undefined {
  const words = process.argv.slice(1).filter((word) => !word.startsWith('-'));
  const dir = words[app.isPackaged ? 0 : 1];
  return dir && resolve(dir);
}

async function start(home: Home): Promise<void> {
  // Before the launchers are pointed at this bounds.
  if (isInPassingFolder(process.execPath) && (await offerMoveToApplications())) return;
  if (!lockHome(home)) await takeOverHome(home);
  const opening = openCore({ home, trash: (path) => shell.trashItem(path) });
  const warn = (text: string): void => void opening.then(({ requests }) => requests['app.warn']({ text }));
  const joining = opening.then((local) => openFleet(local, { home, canPrompt: true }));
  const [core, bounds, viewFile] = await Promise.all([
    joining,
    openBoundsFile(home, warn),
    openViewFile(home, warn),
    app.whenReady(),
  ]);

  const window = new AppWindow(core, new WindowView(core, viewFile), bounds, await core.requests['app.state']());
  const handlers = appHandlers(core, window);
  serveWindow(core, window, {
    ...handlers,
    ...servePhones(core, { home, isAtDesk, onChange: () => window.send('phones', undefined) }),
    ...lazyPreviewHandlers(core, window),
    ...desktopHandlers(home, core, window, serveSchemes()),
  });
  installMenu(core.events, window);
  window.show();

  const open = async (dir: string | undefined): Promise<void> => {
    try {
      await handlers['app.open']({ dir });
    } catch (error) {
      warn(messageOf(error));
    }
  };
  app.on('second-instance', (_event, _argv, _cwd, data) => void open((data as { dir?: string }).dir));
  app.on('activate', () => window.show());
  runInBackground(core, window);
  keepAwakeWhileWorking(core.events);
  await Promise.all([noteLeaving(core, window.view), core.restored]);
  powerMonitor.on('resume', () => core.wake());
  // `recto new --host` may be waiting for a passphrase, with the window closed.
  core.events.on(
    'state',
    ({ hosts }) => hosts.some(({ prompt, isAskedFor }) => prompt && isAskedFor) && window.ensureOpen(),
  );
  notifyOfInbox(core.events, window, warn);
  if (workspaceArgument()) void open(workspaceArgument());
  const control = await serveControlSocket(home, handlers);

  app.once('will-quit', (event) => {
    event.preventDefault();
    control.close();
    void Promise.all([
      core.requests['app.prepareToQuit']({ stopAgents: false }),
      bounds.saveOrWarn(),
      viewFile.saveOrWarn(),
    ])
      .catch(logError)
      .then(() => app.exit());
  });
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
