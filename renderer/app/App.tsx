import './app.css';
import type { ReactElement } from 'react';
import { TopBar } from '../tabs/TopBar';
import { DialogOutlet } from '../ui/Dialog';
import { Welcome } from '../welcome/Welcome';
import { activeTab, useApp } from './app-store';
import { HostUpdate } from './HostUpdate';
import { Messages } from './Messages';
import { SessionLayout } from './SessionLayout';

export function App(): ReactElement {
  const tab = useApp(activeTab);
  return (
    <>
      <TopBar />
      <HostUpdate />
      <main>{tab ? <SessionLayout tab={tab} /> : <Welcome />}</main>
      <Messages />
      <DialogOutlet />
    </>
  );
}
