import { mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { messageOf } from '@shared/errors';
import { app, dialog, Menu } from 'electron';
import { logError, logTo } from '../system/files/log';
import { Home } from '../system/home/home';
import { serveAppFiles } from './app-protocol';
import { serveControlSocket } from './control-socket';
import { runHooksOnEvents } from './event-hooks';
import { createHandlers } from './handlers/handlers';
import { serveWindow } from './ipc';
import { configureChromium, lockDown } from './lockdown';
import { installMenu } from './menu';
import { notifyOfInbox } from './notifications';
import { PageProtocol } from './page-protocol';
import { Recto } from './recto';
import { AppWindow } from './window';

/** The workspace named on the command line, as in `npm start -- DIR`. */
function folderArgument(): string | undefined {
  const words = process.argv.slice(1).filter((word) => !word.startsWith('-'));
  const dir = words[app.isPackaged ? 0 : 1];
  return dir && resolve(dir);
}

async function start(home: Home): Promise<void> {
  const recto = await Recto.open(home);
  const restored = recto.restore();
  await app.whenReady();

  const window = new AppWindow(recto);
  const pages = new PageProtocol(lockDown());
  const handlers = createHandlers(recto, window, pages);
  serveWindow(recto, window, handlers);
  serveAppFiles();
  installMenu(window);
  window.show();

  const open = (dir: string | undefined): void => {
    restored.then(() => handlers['app.open']({ dir })).catch((error: unknown) => recto.warn(messageOf(error)));
  };
  app.on('second-instance', (_event, _argv, _cwd, data) => open((data as { dir?: string }).dir));
  app.on('activate', () => window.show());
  app.on('window-all-closed', () => process.platform === 'darwin' || app.quit());
  await restored;
  notifyOfInbox(recto, window);
  runHooksOnEvents(recto);
  recto.emit('change');
  if (folderArgument()) open(folderArgument());
  const control = await serveControlSocket(home, handlers);

  app.once('will-quit', (event) => {
    event.preventDefault();
    control.close();
    void recto
      .prepareToQuit(false)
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
  mkdirSync(home.path('electron'), { recursive: true, mode: 0o700 });
  for (const name of ['userData', 'sessionData', 'crashDumps'] as const) app.setPath(name, home.path('electron'));
  configureChromium();
  // Or Electron builds its default one first.
  Menu.setApplicationMenu(null);
  if (app.requestSingleInstanceLock({ dir: folderArgument() })) start(home).catch(fail);
  else app.exit();
} catch (error) {
  fail(error);
}
