import { COMMANDS, shortcutOf } from '@shared/commands';
import type { ReactElement } from 'react';
import { AskCard } from '../asks/AskCard';
import { useApp } from '../base/app-store';
import { isMac } from '../base/bridge';
import { runCommand } from '../base/commands';
import { useView } from '../base/view';
import { Inbox } from '../inbox/Inbox';
import { NewSessionButtons } from '../tabs/NewSessionButtons';
import { TabStrip } from '../tabs/TabStrip';
import { Guard } from '../ui/Guard';
import { StateMark } from '../ui/StateMark';
import { WorkspaceMenu } from '../workspace/WorkspaceMenu';
import { SandboxWarning } from './SandboxWarning';

function ViewButton({ name, count = 0 }: { name: 'changes' | 'history' | 'runs'; count?: number }): ReactElement {
  const isShown = useView((view) => (view.name === 'usage' ? 'history' : view.name) === name);
  const command = name === 'changes' ? 'review' : name;
  return (
    <button
      type="button"
      className="chip"
      aria-pressed={isShown}
      title={shortcutOf(command, isMac)}
      onClick={() => runCommand(command)}
    >
      {name === 'changes' ? 'Changes' : COMMANDS[name].title}
      {count > 0 && <StateMark state="working" />}
    </button>
  );
}

export function TopBar(): ReactElement {
  const liveRuns = useApp((state) => state.liveRuns);
  const workspace = useApp((state) => state.activeWorkspace);
  const workspaces = useApp((state) => state.workspaces);
  const hasTab = useApp((state) => state.activeId !== undefined);
  const agents = useApp((state) => state.agents);
  return (
    <header className="top-bar">
      <Guard name="The workspace menu" shows={workspaces}>
        <WorkspaceMenu />
      </Guard>
      <Guard name="The tabs" shows={workspace}>
        <TabStrip />
      </Guard>
      <Guard name="The agents’ menu" shows={agents}>
        {workspace !== undefined && <NewSessionButtons />}
      </Guard>
      <span className="grow" />
      <SandboxWarning />
      <Guard name="The inbox">
        <Inbox askOf={(tab) => <AskCard tab={tab} />} />
      </Guard>
      {hasTab && <ViewButton name="changes" />}
      <ViewButton name="runs" count={liveRuns} />
      <ViewButton name="history" />
      <button type="button" className="chip" title="All commands" onClick={() => runCommand('palette')}>
        {shortcutOf('palette', isMac)}
      </button>
    </header>
  );
}
