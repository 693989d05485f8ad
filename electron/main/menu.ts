import type { CommandId } from '@shared/commands';
import { BrowserWindow, Menu } from 'electron';
import type { Core } from '../core/core';
import { menuTemplate } from './menu-template';
import type { AppWindow } from './window';

export function installMenu(events: Core['events'], window: AppWindow): void {
  const run = (id: CommandId): void => {
    window.show();
    window.send('command', { id });
  };
  let installed: string | undefined;
  const install = (): void => {
    const { keys, menuBar } = window.settings;
    if (JSON.stringify(keys) === installed) return;
    installed = JSON.stringify(keys);
    Menu.setApplicationMenu(Menu.buildFromTemplate(menuTemplate(process.platform === 'darwin', run, keys)));
    // A new menu shows its bar.
    for (const each of BrowserWindow.getAllWindows()) each.setMenuBarVisibility(menuBar);
  };
  install();
  events.on('state', install);
}
