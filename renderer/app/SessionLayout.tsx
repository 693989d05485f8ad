import type { Tab } from '@shared/app-state';
import { type ReactElement, type ReactNode, useEffect } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';
import { AskCards } from '../asks/AskCards';
import { useApp } from '../base/app-store';
import { togglePane } from '../base/pane-view';
import { useIsPreviewInFront } from '../base/previews';
import { needBesideSidebar } from '../base/sidebar-view';
import { Pane, Spine } from '../pane/Pane';
import { isPageInUse } from '../pane/shown-page';
import { usePaneSize } from '../pane/use-pane-size';
import { LazyPreview, PreviewChip } from '../preview/PreviewChip';
import { StatusStrip } from '../status/StatusStrip';
import { faultBlock, Guard } from '../ui/Guard';
import { MessageBox } from './MessageBox';
import { Terminals } from './Terminals';

const LEAST_WIDTHS = { terminal: 320, inSplit: 280, pane: 300 };
const PANELS = { split: ['terminal', 'pages'], folded: ['terminal'], empty: ['terminal'], full: ['pages'] };

export function UnderTerminal({ tab }: { tab: Tab }): ReactElement {
  return (
    <>
      <Guard name="The session’s status" shows={tab}>
        <StatusStrip tab={tab} />
      </Guard>
      <Guard name="The message box" shows={tab}>
        <MessageBox key={tab.id} tab={tab} />
      </Guard>
    </>
  );
}

/** `children` stand above the page. */
export function SessionPane({
  tab,
  onFold,
  children,
}: {
  tab: Tab;
  onFold(): void;
  children?: ReactNode;
}): ReactElement {
  const showsPreview = useIsPreviewInFront(tab);
  return (
    <Guard name="The pane" shows={tab} fallback={faultBlock}>
      <Pane
        tab={tab}
        onFold={onFold}
        previewChip={tab.preview && <PreviewChip tab={tab} isPageInUse={isPageInUse} />}
        preview={
          showsPreview && (
            <Guard name="The preview" shows={tab.id} fallback={faultBlock}>
              <LazyPreview tab={tab} />
            </Guard>
          )
        }
      >
        {children}
      </Pane>
    </Guard>
  );
}

export function SessionLayout({ tab }: { tab: Tab }): ReactElement {
  const size = usePaneSize(tab);
  const hasColumns = useApp(({ splits }) =>
    splits.some(({ ids, isStacked }) => ids.includes(tab.id) && (!isStacked || ids.length > 2)),
  );
  const terminalsWidth = hasColumns ? 2 * LEAST_WIDTHS.inSplit : LEAST_WIDTHS.terminal;
  const leastWidth = terminalsWidth + (size === 'split' ? LEAST_WIDTHS.pane : 0);
  useEffect(() => {
    needBesideSidebar(leastWidth);
    return () => needBesideSidebar(0);
  }, [leastWidth]);
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({
    id: 'split',
    panelIds: PANELS[size],
    storage: localStorage,
  });
  return (
    <div className="session-layout">
      <Group orientation="horizontal" defaultLayout={defaultLayout} onLayoutChanged={onLayoutChanged}>
        {size !== 'full' && (
          <Panel id="terminal" minSize={terminalsWidth} className="column">
            <Terminals />
            <UnderTerminal tab={tab} />
          </Panel>
        )}
        {size === 'split' && <Separator className="divider" aria-label="Resize the pane" />}
        {(size === 'split' || size === 'full') && (
          <Panel id="pages" minSize={LEAST_WIDTHS.pane} className="column">
            <SessionPane tab={tab} onFold={() => togglePane('folded')}>
              <Guard name="The agent’s request" shows={tab}>
                <AskCards tab={tab} isInPane />
              </Guard>
            </SessionPane>
          </Panel>
        )}
      </Group>
      {size === 'folded' && (
        <Guard name="The pane" shows={tab}>
          <Spine tab={tab} />
        </Guard>
      )}
    </div>
  );
}
