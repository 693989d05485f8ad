import type { CommandId } from '@shared/commands';
import { Menu } from 'electron';
import { menuTemplate } from './menu-template';
import type { AppWindow } from './window';

export function installMenu(window: AppWindow): void {
  const run = (id: CommandId): void => {
    window.show();
    window.send('command', { id });
  };
  Menu.setApplicationMenu(Menu.buildFromTemplate(menuTemplate(process.platform === 'darwin', run)));
}
