import './app.css';
import type { ReactElement } from 'react';
import { activeTab, useApp } from '../base/app-store';
import { useShownIn } from '../base/checkout-view';
import { useIsFolded } from '../base/sidebar-view';
import { StillPageContext } from '../base/still-page';
import { useView } from '../base/view';
import { CheckQuestionDialog } from '../checks/CheckDialog';
import { HistoryView } from '../history/HistoryView';
import { IndexStatus } from '../history/IndexStatus';
import { SshPromptDialog } from '../hosts/SshPromptDialog';
import { SpareFrame } from '../pane/SpareFrame';
import { StillPage } from '../pane/StillPage';
import { WelcomePane } from '../pane/WelcomePane';
import { RunsView } from '../runs/RunsView';
import { FetchQuestion } from '../tasks/Fetching';
import { TasksView } from '../tasks/TasksView';
import { DialogOutlet } from '../ui/Dialog';
import { faultBlock, Guard } from '../ui/Guard';
import { UsageView } from '../usage/UsageView';
import { Welcome } from '../welcome/Welcome';
import { ConsentDialog } from '../workspace/ConsentDialog';
import { WorkspaceBanner } from '../workspace/WorkspaceBanner';
import { CheckoutLayout } from './CheckoutLayout';
import { Messages } from './Messages';
import { PtyHostUpdate } from './PtyHostUpdate';
import { Reviews } from './Reviews';
import { Sidebar } from './Sidebar';
import { TopBar } from './TopBar';

const VIEWS = {
  tasks: <TasksView />,
  history: <HistoryView />,
  usage: <UsageView indexStatus={<IndexStatus />} />,
  runs: <RunsView />,
};

function Content(): ReactElement {
  const tab = useApp(activeTab);
  const showsWelcome = useApp((state) => state.settings.showsWelcome);
  const name = useView((view) => view.name);
  if (name === 'tabs' && tab) return <CheckoutLayout tab={tab} />;
  if (name === 'tabs' || name === 'welcome')
    return (
      <div className="first-screen">
        <Welcome />
        {(showsWelcome || name === 'welcome') && <WelcomePane />}
      </div>
    );
  return <StillPageContext value={StillPage}>{VIEWS[name]}</StillPageContext>;
}

function FrontReview(): ReactElement {
  const tab = useApp(activeTab);
  const showsTabs = useView(({ name }) => name === 'tabs');
  const { view } = useShownIn(tab?.id);
  return <Reviews front={showsTabs && view === 'changes' ? tab : undefined} />;
}

export function App(): ReactElement {
  const workspace = useApp((state) => state.activeWorkspace);
  const activeId = useApp((state) => state.activeId);
  const consent = useApp((state) => state.consent);
  const view = useView(({ name }) => name);
  const shown = useShownIn(activeId);
  const isFolded = useIsFolded();
  return (
    <>
      {!isFolded && <Sidebar />}
      <div className="column grow">
        {isFolded && <TopBar />}
        <Guard name="A notice" shows={workspace}>
          <PtyHostUpdate />
          {workspace && <WorkspaceBanner key={workspace} dir={workspace} />}
        </Guard>
        <main>
          <Guard name="This view" shows={`${view} ${activeId} ${shown.view}`} fallback={faultBlock}>
            <Content />
          </Guard>
          <FrontReview />
        </main>
        <Guard name="The question about fetching">{isFolded && <FetchQuestion />}</Guard>
      </div>
      <SpareFrame />
      <Messages />
      <DialogOutlet />
      <Guard name="The question from ssh">
        <SshPromptDialog />
      </Guard>
      <Guard name="The workspace’s request to run commands" shows={consent}>
        <ConsentDialog />
      </Guard>
      <Guard name="The request to run a check">
        <CheckQuestionDialog />
      </Guard>
    </>
  );
}
