import type { Tab } from '@shared/app-state';
import { Fragment, type ReactElement } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';
import { useShallow } from 'zustand/react/shallow';
import { shownTabs, useApp } from '../base/app-store';
import { useIsFolded } from '../base/sidebar-view';
import { activateTab } from '../base/view';
import { SessionHeading } from '../tabs/SessionHeading';
import { SplitTarget } from '../tabs/SplitTarget';
import { TerminalRegion } from '../terminal/TerminalRegion';
import { faultBlock, Guard } from '../ui/Guard';

function Cell({ tab, isInSplit }: { tab: Tab; isInSplit: boolean }): ReactElement {
  const isFront = useApp(({ activeId }) => activeId === tab.id);
  const isFolded = useIsFolded();
  const come = (): void => void (isFront || activateTab(tab.id));
  return (
    <div
      className="cell column"
      data-is-front={isFront}
      data-is-in-split={isInSplit}
      onPointerDownCapture={come}
      onFocusCapture={come}
    >
      {(isInSplit || !isFolded) && (
        <Guard name="The session’s heading" shows={tab}>
          <SessionHeading tab={tab} hasButtons={isFront && !isFolded} isInSplit={isInSplit} />
        </Guard>
      )}
      <Guard name="The terminal" shows={tab} fallback={faultBlock}>
        <TerminalRegion tab={tab} isFront={isFront} />
      </Guard>
      <SplitTarget besideId={tab.id} />
    </div>
  );
}

/** One terminal, or two halves that are each cut the other way. */
function Part({
  tabs,
  isStacked,
  isInSplit,
}: {
  tabs: Tab[];
  isStacked: boolean;
  isInSplit: boolean;
}): ReactElement | null {
  const [first] = tabs;
  if (tabs.length > 1) return <Halves key={tabs.map(({ id }) => id).join()} tabs={tabs} isStacked={isStacked} />;
  return first ? <Cell tab={first} isInSplit={isInSplit} /> : null;
}

function Halves({ tabs, isStacked }: { tabs: Tab[]; isStacked: boolean }): ReactElement {
  const cut = Math.floor(tabs.length / 2);
  const sizes = useDefaultLayout({ id: `halves ${tabs.map(({ id }) => id).join()}`, storage: localStorage });
  return (
    <Group
      orientation={isStacked ? 'vertical' : 'horizontal'}
      defaultLayout={sizes.defaultLayout}
      onLayoutChanged={sizes.onLayoutChanged}
    >
      {[tabs.slice(0, cut), tabs.slice(cut)].map((half, at) => {
        const id = `half-${half.map((tab) => tab.id).join('-')}`;
        return (
          <Fragment key={id}>
            {at > 0 && <Separator className="divider" aria-label="Resize the terminals" />}
            <Panel id={id} minSize={isStacked ? 90 : 240}>
              <Part tabs={half} isStacked={!isStacked} isInSplit />
            </Panel>
          </Fragment>
        );
      })}
    </Group>
  );
}

/** The terminal in front, and those in a split with it. */
export function Terminals(): ReactElement {
  const tabs = useApp(useShallow(shownTabs));
  const isStacked = useApp(({ splits, activeId = '' }) =>
    splits.some((split) => split.isStacked && split.ids.includes(activeId)),
  );
  return (
    <div className="terminals">
      <Part tabs={tabs} isStacked={isStacked} isInSplit={false} />
    </div>
  );
}
