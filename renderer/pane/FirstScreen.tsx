import type { ReactElement } from 'react';
import { useStore } from 'zustand';
import { usePaneView } from '../base/pane-view';
import { zoomedFrame } from './PageFrame';
import type { PageController } from './page-controller';

/** Covers a long page with its first screen until it is ready. It is inert: what was typed into it would be lost. */
export function FirstScreen({ controller }: { controller: PageController }): ReactElement | null {
  const url = useStore(
    controller.store,
    ({ firstScreenUrl, failure, isStopped }) => !failure && !isStopped && firstScreenUrl,
  );
  const zoom = usePaneView((view) => view.zoom);
  if (!url) return null;
  return (
    <div className="first-screen">
      <iframe
        key={url}
        title="The page’s beginning"
        src={url}
        sandbox="allow-scripts"
        style={zoomedFrame(zoom)}
        inert
      />
      <p className="banner dim">Loading the rest of this long page…</p>
    </div>
  );
}
