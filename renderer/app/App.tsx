import './app.css';
import type { ReactElement } from 'react';
import { TopBar } from '../tabs/TopBar';
import { Welcome } from '../welcome/Welcome';
import { activeTab, useApp } from './app-store';
import { Messages } from './Messages';
import { SessionLayout } from './SessionLayout';

export function App(): ReactElement {
  const tab = useApp(activeTab);
  return (
    <>
      <TopBar />
      <main>{tab ? <SessionLayout tab={tab} /> : <Welcome />}</main>
      <Messages />
    </>
  );
}
