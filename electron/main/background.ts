import type { InboxItem } from '@shared/app-state';
import { isLive } from '@shared/session';
import { app, Menu, type NativeImage, Notification, nativeImage, Tray } from 'electron';
import icon from '../../resources/window-icon.png?asset';
import type { Core } from '../core/core';
import { logError } from '../system/files/log';
import type { AppWindow } from './window';

const ICON_PIXELS = 32;
/** Blue, green, red and alpha. */
const RED = [0x3a, 0x3a, 0xe5, 0xff];
const ITEMS_LISTED = 10;
const EXPLANATION =
  'With its window closed, Recto keeps running while it has sessions or serves a phone, to alert you and deliver answers. Start it again to bring the window back. Quit ends it.';

function trayIcon(hasDot: boolean): NativeImage {
  const size = { width: ICON_PIXELS, height: ICON_PIXELS };
  const pixels = nativeImage.createFromPath(icon).resize(size).toBitmap();
  const radius = ICON_PIXELS / 4;
  for (let at = 0; hasDot && at < ICON_PIXELS ** 2; at++)
    if (Math.hypot((at % ICON_PIXELS) - 3 * radius, Math.floor(at / ICON_PIXELS) - radius) < radius)
      pixels.set(RED, at * 4);
  return nativeImage.createFromBitmap(pixels, size);
}

/** Keeps the app running after its window has closed, for as long as that is of use. macOS has the Dock for a tray. */
export function runInBackground({ events, requests }: Pick<Core, 'events' | 'requests'>, window: AppWindow): void {
  let tray: Tray | undefined;
  let waiting: InboxItem[] = [];
  let listed: string | undefined;

  const fillTray = (): void => {
    const keys = waiting.map(({ key }) => key).join();
    if (!tray || keys === listed) return;
    listed = keys;
    const count = waiting.length > 0 ? `${waiting.length} waiting` : 'nothing waiting';
    const quit = (): void => {
      window.show();
      window.send('command', { id: 'quit' });
    };
    const items = waiting.slice(0, ITEMS_LISTED).map((item) => ({
      // A lone "&" would mark the next letter as a key.
      label: `${item.title.slice(0, 40)}: ${item.text.replace(/\s+/g, ' ').slice(0, 60)}`.replaceAll('&', '&&'),
      click: () => window.reveal(item),
    }));
    tray.setImage(trayIcon(waiting.length > 0));
    tray.setToolTip(`Recto: ${count}`);
    tray.setContextMenu(
      Menu.buildFromTemplate([
        { label: `Open Recto (${count})`, click: () => window.show() },
        ...items,
        { type: 'separator' },
        { label: 'Quit', click: quit },
      ]),
    );
  };

  const onClosed = async (): Promise<void> => {
    const { tabs, tasks, liveRuns, settings } = await requests['app.state']();
    const isNeeded =
      liveRuns > 0 ||
      tasks.some(({ wait, host }) => wait && !host) ||
      settings.phone.enabled ||
      tabs.some(({ state }) => isLive(state));
    if (process.platform !== 'darwin') {
      if (!isNeeded) return app.quit();
      tray ??= new Tray(trayIcon(false)).on('click', () => window.show());
      fillTray();
    }
    if (!isNeeded || settings.hasExplainedBackground) return;
    new Notification({ title: 'Recto is still running', body: EXPLANATION }).show();
    // For a desktop that shows no notifications, it is in the next window too.
    await requests['app.note']({ text: EXPLANATION });
    await requests['settings.change']({ hasExplainedBackground: true });
  };

  events.on('inbox', (inbox) => {
    waiting = inbox.waiting;
    fillTray();
  });
  app.on('window-all-closed', () => void onClosed().catch(logError));
  app.on('browser-window-created', () => {
    tray?.destroy();
    [tray, listed] = [undefined, undefined];
  });
}
