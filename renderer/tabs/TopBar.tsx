import './tabs.css';
import type { ReactElement } from 'react';
import { useApp } from '../app/app-store';
import { NewSessionButtons } from './NewSessionButtons';
import { TabStrip } from './TabStrip';
import { WorkspaceMenu } from './WorkspaceMenu';

export function TopBar(): ReactElement {
  const hasWorkspace = useApp((state) => state.activeWorkspace !== undefined);
  return (
    <header className="top-bar">
      <WorkspaceMenu />
      <TabStrip />
      {hasWorkspace && <NewSessionButtons />}
      <span className="grow" />
    </header>
  );
}
