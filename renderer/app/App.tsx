import { ConsentDialog } from '../workspace/ConsentDialog';
import { WorkspaceBanner } from '../workspace/WorkspaceBanner';
import './app.css';
import type { ReactElement } from 'react';
import { lazy, Suspense } from 'react';
import { TopBar } from '../tabs/TopBar';
import { DialogOutlet } from '../ui/Dialog';
import { Welcome } from '../welcome/Welcome';
import { activeTab, useApp } from './app-store';
import { HostUpdate } from './HostUpdate';
import { Messages } from './Messages';
import { SessionLayout } from './SessionLayout';
import { useView } from './view';

const VIEWS = {
  runs: lazy(async () => ({ default: (await import('../runs/RunsView')).RunsView })),
  history: lazy(async () => ({ default: (await import('../history/HistoryView')).HistoryView })),
  usage: lazy(async () => ({ default: (await import('../usage/UsageView')).UsageView })),
};

function Content(): ReactElement {
  const tab = useApp(activeTab);
  const name = useView((view) => view.name);
  if (name === 'tabs') return tab ? <SessionLayout tab={tab} /> : <Welcome />;
  const View = VIEWS[name];
  return (
    <Suspense>
      <View />
    </Suspense>
  );
}

export function App(): ReactElement {
  const workspace = useApp((state) => state.activeWorkspace);
  return (
    <>
      <TopBar />
      <HostUpdate />
      {workspace && <WorkspaceBanner key={workspace} dir={workspace} />}
      <main>
        <Content />
      </main>
      <Messages />
      <DialogOutlet />
      <ConsentDialog />
    </>
  );
}
