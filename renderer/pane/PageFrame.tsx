import { type CSSProperties, type ReactElement, useEffect, useState } from 'react';
import { useStore } from 'zustand';
import { usePaneView } from '../base/pane-view';
import { Button } from '../ui/Button';
import { BlockedNote } from './BlockedNote';
import { CopiedNote } from './CopiedNote';
import { frameSourceOf } from './open-page';
import type { PageController } from './page-controller';
import './page-frame.css';

export function zoomedFrame(zoom: number): CSSProperties {
  return { width: `${100 / zoom}%`, height: `${100 / zoom}%`, scale: zoom === 1 ? undefined : String(zoom) };
}

/** The page itself, in its sandbox, or why it is not there. */
export function PageFrame({
  title,
  revision,
  controller,
}: {
  title: string;
  revision: number;
  controller: PageController;
}): ReactElement | null {
  const { opened, failure, isStopped, stopReason } = useStore(controller.store);
  const zoom = usePaneView((view) => view.zoom);
  const [stuckUrl, setStuckUrl] = useState<string>();
  const watchedUrl = isStopped ? undefined : opened?.url;
  useEffect(() => {
    if (watchedUrl) return controller.link.watchHealth((isStuck) => setStuckUrl(isStuck ? watchedUrl : undefined));
  }, [controller, watchedUrl]);

  if (failure || isStopped) {
    return (
      <div className="empty" role="alert">
        <h2>{failure ? 'This page cannot be shown' : 'This page is stopped'}</h2>
        <p>{failure ?? `${stopReason ?? ''} What you had entered is kept.`}</p>
        <div className="row">
          <Button label="Load it again" onClick={() => void controller.show(revision)} />
          {!failure && <Button label="Show it without scripts" onClick={() => void controller.show(revision, false)} />}
        </div>
      </div>
    );
  }
  if (!opened) return null;
  return (
    <div key={opened.url} className="page-frame">
      <div className="frame-room">
        <iframe
          className="sandbox"
          title={title}
          {...frameSourceOf(opened)}
          sandbox="allow-scripts allow-forms"
          // With no scripts of the page's own only ours runs, and it has to put the caret back after a revision.
          allow={`focus-without-user-activation ${opened.hasScripts ? "'none'" : '*'}`}
          style={zoomedFrame(zoom)}
          ref={(frame) => {
            controller.link.frame = frame;
          }}
        />
      </div>
      <BlockedNote link={controller.link} />
      <CopiedNote link={controller.link} />
      {stuckUrl === opened.url && (
        <div className="banner" role="alert">
          <span className="grow">This page is not responding.</span>
          <Button kind="primary" label="Stop it" onClick={() => controller.stop()} />
        </div>
      )}
    </div>
  );
}
