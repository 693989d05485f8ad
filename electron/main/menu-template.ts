import type { CommandId } from '@shared/commands';
import { COMMANDS } from '@shared/commands';
import { type OwnKeys, shortcutOf } from '@shared/shortcuts';
import type { MenuItemConstructorOptions as Item } from 'electron';

/** Every command, in menus. Electron's default ones take Ctrl+R and Ctrl+W, which belong to the terminal. */
export function menuTemplate(isMac: boolean, run: (id: CommandId) => void, keys?: OwnKeys): Item[] {
  const groups = (...lists: CommandId[][]): Item[] =>
    lists.flatMap((ids, at): Item[] => [
      ...(at > 0 ? [{ type: 'separator' } as const] : []),
      // The keys are only shown here: the window listens for them itself.
      ...ids.map((id) => ({
        id,
        label: COMMANDS[id].title,
        accelerator: shortcutOf(id, isMac, keys)?.replace('Arrow', ''),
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
        ['open-folder', 'open-on-host', 'hosts'],
        ['workspace-up', 'save-workspace', 'import-workspace', 'close-workspace'],
        ...(isMac ? [] : own),
      ),
    },
    ...(isMac ? [{ role: 'editMenu' } as const] : []),
    {
      label: 'Session',
      submenu: groups(
        ['review', 'go-to-file', 'search-files', 'timeline'],
        ['check', 'check-together', 'land', 'undo-history', 'second-opinion', 'continue-with'],
        ['update', 'update-all', 'compare-attempts', 'archive-task'],
        ['message-several', 'send-selection', 'open-port', 'switch-input', 'find'],
        ['split', 'shell-beside', 'next-in-split', 'turn-split', 'unsplit'],
        ['move-tab-left', 'move-tab-right', 'rename-tab', 'sleep', 'close-tab', 'reopen-tab'],
      ),
    },
    {
      label: 'Go',
      submenu: groups(
        ['palette', 'inbox', 'next-in-inbox'],
        ['next-tab', 'previous-tab', 'last-tab'],
        ['tab-1', 'tab-2', 'tab-3', 'tab-4', 'tab-5', 'tab-6', 'tab-7', 'tab-8', 'tab-9'],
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
        ['tasks', 'runs', 'history', 'usage'],
        ['larger-text', 'smaller-text', 'reset-text'],
        ['fold-sidebar', 'menu-bar'],
      ),
    },
    ...(isMac ? [{ role: 'windowMenu' } as const] : []),
    { role: 'help', submenu: groups(['welcome']) },
  ];
}
