import type { Tab } from '@shared/app-state';
import type { ReactElement } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';
import { Composer } from '../composer/Composer';
import { Pane } from '../pane/Pane';
import { StatusStrip } from '../status/StatusStrip';
import { TerminalRegion } from '../terminal/TerminalRegion';

export function SessionLayout({ tab }: { tab: Tab }): ReactElement {
  return (
    <Group orientation="horizontal">
      <Panel id="terminal" minSize={320} className="column">
        <TerminalRegion tab={tab} />
        <StatusStrip tab={tab} />
        <Composer key={tab.id} tab={tab} />
      </Panel>
      <Separator className="divider" aria-label="Resize the pane" />
      <Panel id="pages" minSize={300} className="column">
        <Pane tab={tab} />
      </Panel>
    </Group>
  );
}
