import type { Tab } from '@shared/app-state';
import type { ReactElement } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';
import { usePaneView } from '../base/pane-view';
import { Composer } from '../composer/Composer';
import { Pane, Spine } from '../pane/Pane';
import { StatusStrip } from '../status/StatusStrip';
import { TerminalRegion } from '../terminal/TerminalRegion';

const PANELS = { split: ['terminal', 'pages'], folded: ['terminal'], full: ['pages'] };

export function SessionLayout({ tab }: { tab: Tab }): ReactElement {
  const size = usePaneView((view) => view.size);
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
            <TerminalRegion tab={tab} />
            <StatusStrip tab={tab} />
            <Composer key={tab.id} tab={tab} />
          </Panel>
        )}
        {size === 'split' && <Separator className="divider" aria-label="Resize the pane" />}
        {size !== 'folded' && (
          <Panel id="pages" minSize={300} className="column">
            <Pane tab={tab} />
          </Panel>
        )}
      </Group>
      {size === 'folded' && <Spine tab={tab} />}
    </div>
  );
}
