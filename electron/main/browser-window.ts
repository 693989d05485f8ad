import { join } from 'node:path';
import { BrowserWindow } from 'electron';
import icon from '../../resources/window-icon.png?asset';
import { logError } from '../system/files/log';
import { APP_URL } from './app-protocol';
import { devServer } from './lockdown';
import { boundsFor, type WindowBounds } from './window-bounds';

/** A window that has begun to load. It needs nothing of the core's, and stays hidden until `AppWindow` has it. */
export function createHiddenWindow(bounds: WindowBounds): BrowserWindow {
  const window = new BrowserWindow({
    title: 'Recto',
    ...boundsFor(bounds),
    show: false,
    icon,
    minWidth: 720,
    minHeight: 480,
    webPreferences: {
      preload: join(__dirname, '..', 'preload', 'preload.js'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
      disableDialogs: true,
      v8CacheOptions: 'bypassHeatCheck',
    },
  });
  window.on('page-title-updated', (event) => event.preventDefault());
  // The promise also fails when a reload or a quit cuts the load short, so failures are taken from the event.
  const load = (): void => void window.loadURL(devServer ?? APP_URL).catch(() => {});
  window.webContents.on('did-fail-load', (_event, _code, reason, url, isMainFrame) => {
    if (isMainFrame && reason && reason !== 'ERR_ABORTED') logError(new Error(`${reason} loading ${url}`));
  });
  // Main and the PTY host hold all state, so a new renderer loses nothing.
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason !== 'clean-exit' && reason !== 'launch-failed') setImmediate(() => window.isDestroyed() || load());
  });
  load();
  return window;
}
