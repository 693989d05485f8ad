import { Menu } from 'electron';
import type { AppWindow } from './window';

/** Electron's default menu takes Ctrl+R, Ctrl+W and Alt, which belong to the terminal. macOS needs one for Cmd+C and Cmd+V. */
export function installMenu(window: AppWindow): void {
  if (process.platform !== 'darwin') {
    Menu.setApplicationMenu(null);
    return;
  }
  const quit = (): void => {
    window.show();
    window.send('command', { id: 'quit' });
  };
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      {
        role: 'appMenu',
        submenu: [
          { role: 'about' },
          { type: 'separator' },
          { role: 'hide' },
          { label: 'Quit Recto', accelerator: 'Cmd+Q', click: quit },
        ],
      },
      { role: 'editMenu' },
      { role: 'windowMenu' },
    ]),
  );
}
