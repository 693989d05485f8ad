import type { OpenedPage } from '@shared/page';
import { type ReactElement, useLayoutEffect, useRef } from 'react';
import { usePaneView } from '../base/pane-view';
import type { FrameLink } from './frame-link';
import { placeFrame } from './spare';

/** A page's frame. React does not make it, because it may be one that is loaded already. */
export function Sandbox({ opened, title, link }: { opened: OpenedPage; title: string; link: FrameLink }): ReactElement {
  const zoom = usePaneView((view) => view.zoom);
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    link.frame = holder.current && placeFrame(holder.current, opened);
    return () => {
      link.frame?.remove();
      link.frame = null;
    };
  }, [link, opened]);
  // After every render, since the frame may be a new one.
  useLayoutEffect(() => link.frame?.setAttribute('title', title));

  const size = `${100 / zoom}%`;
  return (
    <div
      ref={holder}
      className="sandbox"
      style={{ width: size, height: size, scale: zoom === 1 ? undefined : String(zoom) }}
    />
  );
}
