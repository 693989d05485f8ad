import { COMMANDS } from '@shared/commands';
import { PanelLeftOpen, Search, Timer } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { AskCards } from '../asks/AskCards';
import { activeTab, useApp } from '../base/app-store';
import { keysOf, runCommand } from '../base/commands';
import { ViewSwitch } from '../base/ViewSwitch';
import { useView } from '../base/view';
import { Inbox } from '../inbox/Inbox';
import { NewSessionButtons } from '../tabs/NewSessionButtons';
import { TabStrip } from '../tabs/TabStrip';
import { UpdateButton } from '../tabs/UpdateButton';
import { joinFacts } from '../ui/format';
import { Guard } from '../ui/Guard';
import { IconButton } from '../ui/IconButton';
import { StateMark } from '../ui/StateMark';
import { WorkspaceMenu } from '../workspace/WorkspaceMenu';
import { SandboxWarning } from './SandboxWarning';

function ViewButton({ name }: { name: 'tasks' | 'history' }): ReactElement {
  const isShown = useView((view) => (view.name === 'usage' ? 'history' : view.name) === name);
  return (
    <button type="button" className="chip" aria-pressed={isShown} title={keysOf(name)} onClick={() => runCommand(name)}>
      {COMMANDS[name].title}
    </button>
  );
}

export function RunsButton(): ReactElement {
  const isShown = useView(({ name }) => name === 'runs');
  const isLive = useApp(({ liveRuns }) => liveRuns > 0);
  return (
    <button
      type="button"
      className="chip icon"
      aria-label={isLive ? 'Runs Working' : 'Runs'}
      aria-pressed={isShown}
      title={joinFacts('Runs', keysOf('runs'))}
      onClick={() => runCommand('runs')}
    >
      {isLive ? <StateMark state="working" /> : <Timer size={14} aria-hidden />}
    </button>
  );
}

/** The workspace in front, and the ways to add a session to it. `children` stand between the two. */
export function WorkspaceControls({ children }: { children?: ReactNode }): ReactElement {
  const workspace = useApp((state) => state.activeWorkspace);
  const workspaces = useApp((state) => state.workspaces);
  const agents = useApp((state) => state.agents);
  return (
    <>
      <Guard name="The workspace menu" shows={workspaces}>
        <WorkspaceMenu />
      </Guard>
      {children}
      <Guard name="The agents’ menu" shows={agents}>
        {workspace !== undefined && <NewSessionButtons />}
      </Guard>
    </>
  );
}

export function Destinations(): ReactElement {
  return (
    <>
      <Guard name="The inbox">
        <Inbox askOf={(tab) => <AskCards tab={tab} />} />
      </Guard>
      <ViewButton name="tasks" />
      <ViewButton name="history" />
    </>
  );
}

/** The sidebar, folded. */
export function TopBar(): ReactElement {
  const workspace = useApp((state) => state.activeWorkspace);
  const tab = useApp(activeTab);
  const showsTabs = useView(({ name }) => name === 'tabs');
  return (
    <header className="top-bar">
      <IconButton label="Unfold the sidebar" icon={PanelLeftOpen} onClick={() => runCommand('fold-sidebar')} />
      <WorkspaceControls>
        <Guard name="The tabs" shows={workspace}>
          <TabStrip />
        </Guard>
      </WorkspaceControls>
      <span className="grow" />
      <SandboxWarning />
      {tab && showsTabs && <UpdateButton tab={tab} />}
      {tab && <ViewSwitch id={tab.id} />}
      <Destinations />
      <RunsButton />
      <IconButton label="Go to…" icon={Search} onClick={() => runCommand('palette')} />
    </header>
  );
}
