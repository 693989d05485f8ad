import './session.css';
import type { Tab } from '@shared/app-state';
import { isAgentTab } from '@shared/session';
import type { ReactElement } from 'react';
import { AskCards } from '../../asks/AskCards';
import { useApp } from '../../base/app-store';
import { SurroundsContext } from '../../base/CheckoutFrame';
import type { CheckoutView } from '../../base/checkout-view';
import { showCheckoutView, showPane } from '../../base/view';
import { Timeline } from '../../timeline/Timeline';
import { faultBlock, Guard } from '../../ui/Guard';
import { onFirstUse } from '../../ui/on-first-use';
import { labelOf, markOf, StateMark } from '../../ui/StateMark';
import { ScreenHeading } from '../ScreenHeading';
import { AgentScreen } from './AgentScreen';
import { FailedCheck } from './FailedCheck';
import { MessageBox } from './MessageBox';
import { StopButton } from './StopButton';

const Changes = onFirstUse(async () => (await import('../../changes/Changes')).Changes);

const VIEWS = { timeline: 'Timeline', changes: 'Changes', terminal: 'Screen' };
type View = keyof typeof VIEWS;

/** A shell or a command has only its checkout's changes to show. */
function viewsOf(tab: Tab): [View, ...View[]] {
  if (!isAgentTab(tab)) return ['changes'];
  return tab.hasTurns ? ['timeline', 'changes', 'terminal'] : ['terminal', 'changes'];
}

function ViewBar({ tab, shown }: { tab: Tab; shown: View }): ReactElement {
  const { id, hasPages, unreadPages } = tab;
  return (
    <nav className="view-bar" aria-label="Views">
      {viewsOf(tab).map((view) => (
        <button
          key={view}
          type="button"
          className="chip"
          aria-current={view === shown}
          onClick={() => showCheckoutView(view, id)}
        >
          {VIEWS[view]}
        </button>
      ))}
      {hasPages && (
        <button type="button" className="chip" onClick={() => showPane(id)}>
          Pages {unreadPages > 0 && <span className="count">{unreadPages}</span>}
        </button>
      )}
    </nav>
  );
}

export function SessionScreen({ id, view: wanted }: { id: string; view: CheckoutView }): ReactElement | null {
  const tab = useApp(({ tabs }) => tabs.find((each) => each.id === id));
  if (!tab) return null;
  const views = viewsOf(tab);
  const view = views.find((each) => each === wanted) ?? views[0];
  const isAgent = isAgentTab(tab);
  const trouble = tab.unreachable ?? tab.problem ?? (tab.state === 'error' ? tab.detail : undefined);
  const setUp =
    tab.isSetUp &&
    (tab.exit ? 'The set-up has failed. Its output is at the desk.' : 'The agent starts after the set-up.');
  // On the screen, a card that cannot be answered would only repeat the dialog and lead back to it.
  const hasCards = isAgent && (view !== 'terminal' || tab.asks.some(({ answerable }) => answerable));
  const asks = (
    <>
      {isAgent && <FailedCheck tab={tab} />}
      {hasCards && <AskCards tab={tab} />}
    </>
  );
  return (
    <div className="session column">
      <ScreenHeading hasBack title={tab.title}>
        <span className="session-state row dim">
          <StateMark state={markOf(tab)} />
          {tab.state !== 'working' && <span aria-hidden>{labelOf(markOf(tab))}</span>}
        </span>
        {tab.hasTurns && tab.state === 'working' && <StopButton tab={tab} />}
      </ScreenHeading>
      <ViewBar tab={tab} shown={view} />
      {(setUp || trouble) && <p className="trouble selectable">{setUp || trouble}</p>}
      <Guard name="This view" shows={view} fallback={faultBlock}>
        <SurroundsContext value={{ asks }}>
          {view === 'timeline' && <Timeline tab={tab} />}
          {view === 'changes' && <Changes key={tab.checkout} tab={tab} />}
          {view === 'terminal' && <AgentScreen tab={tab}>{asks}</AgentScreen>}
        </SurroundsContext>
      </Guard>
      {view !== 'changes' && <MessageBox tab={tab} />}
    </div>
  );
}
