import type { Tab } from '@shared/app-state';
import type { ReactElement } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';
import { AskCard } from '../asks/AskCard';
import { usePaneView } from '../base/pane-view';
import { useIsPreviewInFront } from '../base/previews';
import { Composer } from '../composer/Composer';
import { Pane, Spine } from '../pane/Pane';
import { isPageInUse } from '../pane/shown-page';
import { useHasPane } from '../pane/use-has-pane';
import { LazyPreview, PreviewChip } from '../preview/PreviewChip';
import { StatusStrip } from '../status/StatusStrip';
import { faultBlock, Guard } from '../ui/Guard';
import { Terminals } from './Terminals';

const PANELS = { split: ['terminal', 'pages'], folded: ['terminal'], empty: ['terminal'], full: ['pages'] };

export function SessionLayout({ tab }: { tab: Tab }): ReactElement {
  const chosen = usePaneView((view) => view.size);
  const size = useHasPane(tab) ? chosen : 'empty';
  const showsPreview = useIsPreviewInFront(tab);
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({
    id: 'split',
    panelIds: PANELS[size],
    storage: localStorage,
  });
  return (
    <div className="session-layout">
      <Group orientation="horizontal" defaultLayout={defaultLayout} onLayoutChanged={onLayoutChanged}>
        {size !== 'full' && (
          <Panel id="terminal" minSize={320} className="column">
            <Terminals />
            <Guard name="The session’s status" shows={tab}>
              <StatusStrip tab={tab} />
            </Guard>
            <Guard name="The message box" shows={tab}>
              <Composer key={tab.id} tab={tab} />
            </Guard>
          </Panel>
        )}
        {size === 'split' && <Separator className="divider" aria-label="Resize the pane" />}
        {(size === 'split' || size === 'full') && (
          <Panel id="pages" minSize={300} className="column">
            <Guard name="The pane" shows={tab} fallback={faultBlock}>
              <Pane
                tab={tab}
                previewChip={tab.preview && <PreviewChip tab={tab} isPageInUse={isPageInUse} />}
                preview={
                  showsPreview && (
                    <Guard name="The preview" shows={tab.id} fallback={faultBlock}>
                      <LazyPreview tab={tab} />
                    </Guard>
                  )
                }
              >
                <Guard name="The agent’s request" shows={tab}>
                  <AskCard tab={tab} hasHeading />
                </Guard>
              </Pane>
            </Guard>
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
