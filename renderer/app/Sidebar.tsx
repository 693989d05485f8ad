import { PanelLeftClose, Settings } from 'lucide-react';
import type { ReactElement } from 'react';
import { useApp } from '../base/app-store';
import { keysOf, runCommand } from '../base/commands';
import { SessionList } from '../tabs/SessionList';
import { SleepOffer } from '../tabs/SleepOffer';
import { Button } from '../ui/Button';
import { Guard } from '../ui/Guard';
import { IconButton } from '../ui/IconButton';
import { SandboxWarning } from './SandboxWarning';
import { Destinations, WorkspaceControls } from './TopBar';

export function Sidebar(): ReactElement {
  const workspaces = useApp((state) => state.workspaces);
  const paletteKeys = useApp(() => keysOf('palette'));
  return (
    <nav className="sidebar" aria-label="Sidebar">
      <div className="row sidebar-head">
        <button type="button" className="go-to row grow dim" onClick={() => runCommand('palette')}>
          <span className="grow clip">Go to…</span>
          <span className="go-to-keys">{paletteKeys}</span>
        </button>
        <Button label="+ Task" aria-label="New task" onClick={() => runCommand('new-task')} />
      </div>
      <Guard name="The sessions" shows={workspaces}>
        <SessionList>
          <WorkspaceControls />
        </SessionList>
        <SleepOffer />
      </Guard>
      <SandboxWarning />
      <div className="sidebar-foot">
        <Destinations />
        <span className="grow" />
        <IconButton label="Settings" icon={Settings} onClick={() => runCommand('settings')} />
        <IconButton label="Fold the sidebar" icon={PanelLeftClose} onClick={() => runCommand('fold-sidebar')} />
      </div>
    </nav>
  );
}
