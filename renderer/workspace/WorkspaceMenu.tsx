import { Check, ChevronDown } from 'lucide-react';
import type { ReactElement } from 'react';
import { useApp } from '../base/app-store';
import { isMac } from '../base/bridge';
import { commandItem } from '../base/commands';
import { act, showFailure } from '../base/failures';
import { openWorkspace } from '../base/view';
import { lastSegment, shortenPath } from '../ui/format';
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu';

export function WorkspaceMenu(): ReactElement {
  const { workspaces, activeWorkspace, settings, homeFolder, inbox, tabs, hosts } = useApp();
  const needsIn = (dir: string): number =>
    inbox.filter(({ sessionId }) => tabs.some(({ id, workspace }) => id === sessionId && workspace === dir)).length;
  const active = workspaces.find(({ dir }) => dir === activeWorkspace);
  const recent = settings.recentFolders.filter((dir) => !workspaces.some((open) => open.dir === dir));
  const at = workspaces.findIndex(({ dir }) => dir === activeWorkspace);
  const moveBefore = (index: number) => (): void =>
    act('workspaces.move', { dir: activeWorkspace ?? '', beforeDir: workspaces[index]?.dir });
  const trigger = (
    <button
      type="button"
      className="chip workspace"
      title={active?.dir}
      aria-label={`Workspace: ${active?.name ?? 'none'}`}
    >
      <span className="clip">{active?.name ?? 'Recto'}</span>
      <ChevronDown size={12} className="dim" aria-hidden />
    </button>
  );
  return (
    <Menu trigger={trigger}>
      {workspaces.map(({ dir, name }) => (
        <MenuItem
          key={dir}
          before={<Check size={13} opacity={dir === activeWorkspace ? 1 : 0} aria-hidden />}
          hint={shortenPath(dir, homeFolder)}
          onSelect={() => void openWorkspace(dir).catch(showFailure)}
        >
          {name} {needsIn(dir) > 0 && <span className="count needs">{needsIn(dir)}</span>}
        </MenuItem>
      ))}
      {workspaces.length > 0 && <MenuSeparator />}
      {recent.map((dir) => (
        <MenuItem
          key={dir}
          hint={shortenPath(dir, homeFolder)}
          onSelect={() => void openWorkspace(dir).catch(showFailure)}
        >
          {lastSegment(dir)}
        </MenuItem>
      ))}
      <MenuItem {...commandItem('open-folder')} />
      <MenuItem {...commandItem('open-on-host')} />
      {hosts.length > 0 && <MenuItem {...commandItem('hosts')} />}
      <MenuItem {...commandItem('close-workspace')} disabled={!active} />
      {at > 0 && <MenuItem onSelect={moveBefore(at - 1)}>Move up</MenuItem>}
      {active && at < workspaces.length - 1 && <MenuItem onSelect={moveBefore(at + 2)}>Move down</MenuItem>}
      <MenuSeparator />
      <MenuItem {...commandItem('workspace-up')} disabled={!active} />
      <MenuItem {...commandItem('save-workspace')} disabled={!active} />
      <MenuSeparator />
      <MenuItem {...commandItem('settings')} />
      <MenuItem {...commandItem('install-command')} />
      {!isMac && <MenuItem {...commandItem('menu-bar')} />}
      <MenuItem {...commandItem('quit')} />
    </Menu>
  );
}
