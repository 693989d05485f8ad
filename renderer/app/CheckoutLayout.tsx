import type { Tab } from '@shared/app-state';
import { type ComponentType, type ReactElement, use, useEffect } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';
import { AskCards } from '../asks/AskCards';
import { IsOnShowContext, SurroundsContext } from '../base/CheckoutFrame';
import { changeShown, useShownIn } from '../base/checkout-view';
import { needBesideSidebar } from '../base/sidebar-view';
import { Files } from '../files/Files';
import { useHasPane } from '../pane/use-pane-size';
import { TerminalRegion } from '../terminal/TerminalRegion';
import { Timeline } from '../timeline/Timeline';
import { faultBlock, Guard } from '../ui/Guard';
import { CheckoutHeading } from './CheckoutHeading';
import { SessionLayout, SessionPane, UnderTerminal } from './SessionLayout';

const LEAST_WIDTHS = { view: 440, beside: 320 };
const VIEWS = { files: Files, timeline: Timeline };

function PagesBeside({ tab }: { tab: Tab }): ReactElement {
  // It loads the tab's pages.
  useHasPane(tab);
  return <SessionPane tab={tab} onFold={() => changeShown(tab.id, { beside: undefined })} />;
}

function TerminalBeside({ tab }: { tab: Tab }): ReactElement {
  return (
    <>
      <div className="terminals cell column" data-is-front>
        <Guard name="The terminal" shows={tab} fallback={faultBlock}>
          <TerminalRegion tab={tab} isFront />
        </Guard>
      </div>
      <UnderTerminal tab={tab} />
    </>
  );
}

export function ViewAndBeside({ tab, View }: { tab: Tab; View: ComponentType<{ tab: Tab }> }): ReactElement {
  const { beside } = useShownIn(tab.id);
  const isOnShow = use(IsOnShowContext);
  useEffect(() => {
    if (!isOnShow) return;
    needBesideSidebar(beside ? LEAST_WIDTHS.view + LEAST_WIDTHS.beside : 0);
    return () => needBesideSidebar(0);
  }, [beside, isOnShow]);
  const panelIds = beside ? ['view', 'beside'] : ['view'];
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({ id: 'beside', panelIds, storage: localStorage });
  const surrounds = {
    heading: (
      <Guard name="The heading" shows={tab}>
        <CheckoutHeading tab={tab} />
      </Guard>
    ),
    asks: (
      <Guard name="The agent’s request" shows={tab}>
        <AskCards tab={tab} isInPane={beside === 'pages'} />
      </Guard>
    ),
  };
  return (
    <div className="session-layout">
      <Group
        orientation="horizontal"
        disabled={!isOnShow}
        defaultLayout={defaultLayout}
        onLayoutChanged={onLayoutChanged}
      >
        <Panel id="view" minSize={LEAST_WIDTHS.view} className="column">
          <SurroundsContext value={surrounds}>
            <View key={`${tab.id} ${tab.checkout}`} tab={tab} />
          </SurroundsContext>
        </Panel>
        {beside && <Separator className="divider" aria-label="Resize what is beside this" />}
        {beside && (
          <Panel id="beside" minSize={LEAST_WIDTHS.beside} defaultSize="40%" className="column">
            {isOnShow && (beside === 'pages' ? <PagesBeside tab={tab} /> : <TerminalBeside tab={tab} />)}
          </Panel>
        )}
      </Group>
    </div>
  );
}

/** The view of its checkout that a session shows, unless that is Changes, which `Reviews` draws. */
export function CheckoutLayout({ tab }: { tab: Tab }): ReactElement | null {
  const { view } = useShownIn(tab.id);
  if (view === 'changes') return null;
  return view === 'terminal' ? <SessionLayout tab={tab} /> : <ViewAndBeside tab={tab} View={VIEWS[view]} />;
}
