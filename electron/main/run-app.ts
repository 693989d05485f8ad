import { messageOf } from '@shared/errors';
import { app, type BrowserWindow, powerMonitor, shell } from 'electron';
import { serveControlSocket } from '../core/control-socket';
import { openCore } from '../core/core';
import type { FirstParts } from '../core/first-parts';
import { servePhones } from '../phone/phones';
import { openFleet } from '../remote/fleet';
import { logError } from '../system/files/log';
import type { StoredFile } from '../system/files/stored-file';
import type { Home } from '../system/home/home';
import { appHandlers } from './app-handlers';
import { runInBackground } from './background';
import { isAtDesk, noteLeaving } from './desk';
import { desktopHandlers } from './desktop-handlers';
import { serveWindow } from './ipc';
import { keepAwakeWhileWorking } from './keep-awake';
import { installMenu } from './menu';
import { notifyOfInbox } from './notifications';
import { servePages } from './page-protocol';
import { lazyPreviewHandlers } from './preview-handlers';
import { AppWindow } from './window';
import type { WindowBounds } from './window-bounds';
import type { WindowRequests } from './window-requests';
import { openViewFile, WindowView } from './window-view';

/** What `main.ts` has set going while the rest of the app was yet to be loaded. */
interface Started {
  home: Home;
  firstParts: FirstParts;
  bounds: StoredFile<WindowBounds>;
  hiddenWindow: BrowserWindow;
  windowRequests: WindowRequests;
  lockedDown: Promise<void>;
  /** The workspace to open. */
  dir: string | undefined;
}

/** Opens the core, and joins it to the window, the desktop and the `recto` command. */
export async function runApp(started: Started): Promise<void> {
  const { home, firstParts, bounds, dir } = started;
  const warn = firstParts.messages.add;
  const [core, viewFile] = await Promise.all([
    openCore({ home, trash: (path) => shell.trashItem(path) }, firstParts).then((local) =>
      openFleet(local, { home, canPrompt: true }),
    ),
    openViewFile(home, warn),
  ]);

  const window = new AppWindow(core, new WindowView(core, viewFile), bounds, await core.requests['app.state']());
  const handlers = appHandlers(core, window);
  serveWindow(core, window, started.windowRequests, {
    ...handlers,
    ...servePhones(core, { home, isAtDesk, onChange: () => window.send('phones', undefined) }),
    ...lazyPreviewHandlers(core, window),
    ...desktopHandlers(home, core, window, servePages(started.lockedDown)),
  });
  installMenu(core.events, window);
  window.adopt(started.hiddenWindow);

  const open = async (workspace: string | undefined): Promise<void> => {
    try {
      await handlers['app.open']({ dir: workspace });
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
  if (dir) void open(dir);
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
