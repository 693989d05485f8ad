import { HistoryView } from '../history/HistoryView';
import { SpareFrame } from '../pane/SpareFrame';
import { RunsView } from '../runs/RunsView';
import { UsageView } from '../usage/UsageView';
import { WelcomePane } from '../welcome/WelcomePane';
import { ConsentDialog } from '../workspace/ConsentDialog';
import { WorkspaceBanner } from '../workspace/WorkspaceBanner';
import { Guard } from './Guard';
import './app.css';
import type { ReactElement } from 'react';
import { TopBar } from '../tabs/TopBar';
import { DialogOutlet } from '../ui/Dialog';
import { Welcome } from '../welcome/Welcome';
import { activeTab, useApp } from './app-store';
import { HostUpdate } from './HostUpdate';
import { Messages } from './Messages';
import { SessionLayout } from './SessionLayout';
import { useView } from './view';

const VIEWS = { history: HistoryView, usage: UsageView, runs: RunsView };

function Content(): ReactElement {
  const tab = useApp(activeTab);
  const showsWelcome = useApp((state) => state.settings.showsWelcome);
  const name = useView((view) => view.name);
  if (name === 'tabs' && tab) return <SessionLayout tab={tab} />;
  if (name === 'tabs' || name === 'welcome')
    return (
      <div className="first-screen">
        <Welcome />
        {(showsWelcome || name === 'welcome') && <WelcomePane />}
      </div>
    );
  const View = VIEWS[name];
  return <View />;
}

export function App(): ReactElement {
  const workspace = useApp((state) => state.activeWorkspace);
  return (
    <>
      <TopBar />
      <HostUpdate />
      {workspace && <WorkspaceBanner key={workspace} dir={workspace} />}
      <main>
        <Guard>
          <Content />
        </Guard>
      </main>
      <SpareFrame />
      <Messages />
      <DialogOutlet />
      <ConsentDialog />
    </>
  );
}
