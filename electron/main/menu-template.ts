import type { CommandId } from '@shared/commands';
import { COMMANDS, shortcutOf } from '@shared/commands';
import type { MenuItemConstructorOptions as Item } from 'electron';

/** Every command, in menus. Electron's default ones take Ctrl+R and Ctrl+W, which belong to the terminal. */
export function menuTemplate(isMac: boolean, run: (id: CommandId) => void): Item[] {
  const groups = (...lists: CommandId[][]): Item[] =>
    lists.flatMap((ids, at): Item[] => [
      ...(at > 0 ? [{ type: 'separator' } as const] : []),
      // The keys are only shown here: the window listens for them itself.
      ...ids.map((id) => ({
        id,
        label: COMMANDS[id].title,
        accelerator: shortcutOf(id, isMac),
        registerAccelerator: false,
        click: () => run(id),
      })),
    ]);
  const own: CommandId[][] = [['settings', 'install-command'], ['quit']];
  // macOS has no Cmd+C or Cmd+V without an Edit menu.
  const macMenus: Item[] = [
    { role: 'appMenu', submenu: [{ role: 'about' }, { role: 'hide' }, { type: 'separator' }, ...groups(...own)] },
  ];
  return [
    ...(isMac ? macMenus : []),
    {
      label: 'File',
      submenu: groups(
        ['new-session', 'new-session-in', 'new-task', 'worktrees', 'new-run'],
        ['open-folder', 'workspace-up', 'save-workspace', 'import-workspace', 'close-workspace'],
        ...(isMac ? [] : own),
      ),
    },
    ...(isMac ? [{ role: 'editMenu' } as const] : []),
    {
      label: 'Session',
      submenu: groups(
        ['review', 'commit', 'land', 'second-opinion', 'continue-with'],
        ['open-port', 'switch-input', 'find'],
        ['next-tab', 'previous-tab', 'move-tab-left', 'move-tab-right'],
        ['rename-tab', 'close-tab', 'reopen-tab'],
      ),
    },
    {
      label: 'Page',
      submenu: groups(
        ['go-to-page', 'comment'],
        ['next-change', 'previous-change'],
        ['last-reply', 'earlier-reply'],
        ['fold-pane', 'fill-window'],
      ),
    },
    {
      label: 'View',
      submenu: groups(
        ['palette', 'next-in-inbox'],
        ['runs', 'history', 'usage'],
        ['larger-text', 'smaller-text', 'reset-text'],
        ['menu-bar'],
      ),
    },
    ...(isMac ? [{ role: 'windowMenu' } as const] : []),
    { role: 'help', submenu: groups(['welcome']) },
  ];
}
