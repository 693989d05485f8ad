import { PanelLeftClose, Settings } from 'lucide-react';
import type { ReactElement } from 'react';
import { useApp } from '../base/app-store';
import { keysOf, runCommand } from '../base/commands';
import { AccountMeters } from '../status/AccountMeters';
import { SessionList } from '../tabs/SessionList';
import { SleepOffer } from '../tabs/SleepOffer';
import { FetchQuestion } from '../tasks/Fetching';
import { Button } from '../ui/Button';
import { Guard } from '../ui/Guard';
import { IconButton } from '../ui/IconButton';
import { SandboxWarning } from './SandboxWarning';
import { Destinations, RunsButton, WorkspaceControls } from './TopBar';

export function Sidebar(): ReactElement {
  const workspaces = useApp((state) => state.workspaces);
  const paletteKeys = useApp(() => keysOf('palette'));
  const newTaskKeys = useApp(() => keysOf('new-task'));
  return (
    <nav className="sidebar" aria-label="Sidebar">
      <div className="row sidebar-head">
        <IconButton label="Fold the sidebar" icon={PanelLeftClose} onClick={() => runCommand('fold-sidebar')} />
        <button type="button" className="go-to row grow dim" onClick={() => runCommand('palette')}>
          <span className="grow clip">Go to…</span>
          <span className="go-to-keys">{paletteKeys}</span>
        </button>
        <Button label="+ Task" aria-label="New task" title={newTaskKeys} onClick={() => runCommand('new-task')} />
      </div>
      <Guard name="The sessions" shows={workspaces}>
        <SessionList>
          <WorkspaceControls />
        </SessionList>
        <SleepOffer />
        <FetchQuestion />
        <AccountMeters />
      </Guard>
      <SandboxWarning />
      <div className="sidebar-foot">
        <Destinations />
        <span className="grow" />
        <RunsButton />
        <IconButton label="Settings" icon={Settings} onClick={() => runCommand('settings')} />
      </div>
    </nav>
  );
}
