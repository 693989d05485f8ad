import type { Rect } from '@shared/page';
import { type ReactElement, type RefObject, useEffect, useRef, useState } from 'react';
import { useStore } from 'zustand';
import { Picture } from '../answering/Picture';
import { reuse } from '../base/app-store';
import { request } from '../base/bridge';
import { act } from '../base/failures';
import { Button } from '../ui/Button';
import { Empty } from '../ui/Empty';
import { asPicture } from './crop';
import { PickLayer } from './PickLayer';
import type { PreviewController } from './preview-controller';

const ENDINGS = {
  hung: 'The preview is not responding',
  crashed: 'The preview has crashed',
  closed: 'The page has closed itself',
};

interface Room {
  bounds: Rect;
  isCovered: boolean;
}

/** Where the stage is, and whether anything of the window's is meant to be over it. The view itself is over everything. */
function useRoom(stage: RefObject<HTMLElement | null>): Room | undefined {
  const [room, setRoom] = useState<Room>();
  useEffect(() => {
    const element = stage.current;
    if (!element) return;
    const look = (): void => {
      const { x, y, width, height, right, bottom } = element.getBoundingClientRect();
      const isOver = (other: Element): boolean => {
        const box = other.getBoundingClientRect();
        return box.left < right && box.right > x && box.top < bottom && box.bottom > y;
      };
      // A menu has no place yet when it appears.
      const isCovered =
        document.querySelector('.dialog, .menu') !== null || [...document.querySelectorAll('.message')].some(isOver);
      setRoom((old) => reuse(old, { bounds: { x, y, width, height }, isCovered }));
    };
    const [sizes, arrivals] = [new ResizeObserver(look), new MutationObserver(look)];
    for (const each of [element, element.parentElement, document.querySelector('main')]) if (each) sizes.observe(each);
    for (const each of [document.body, document.querySelector('.messages')])
      if (each) arrivals.observe(each, { childList: true });
    return () => {
      sizes.disconnect();
      arrivals.disconnect();
    };
  }, [stage]);
  return room;
}

function Condition({ controller, url, lostHost }: Omit<Props, 'reloadCount'>): ReactElement | null {
  const { condition, cause } = useStore(controller.store, (state) => state.status);
  const { host } = new URL(url);
  if (condition === 'shown') return null;
  if (lostHost && (condition === 'loading' || condition === 'down'))
    return <Empty title={`${lostHost} is not reachable`}>The preview comes back when the connection does.</Empty>;
  if (condition === 'loading') return <Empty title={`Loading ${host}…`} />;
  if (condition === 'down')
    return (
      <Empty title={`${host} is not answering`}>
        The server is down or restarting{cause && cause !== 'ERR_CONNECTION_REFUSED' ? ` (${cause})` : ''}. The preview
        comes back when it does.
      </Empty>
    );
  return (
    <div className="empty" role="alert">
      <h2>{ENDINGS[condition]}</h2>
      <Button label="Load it again" onClick={() => act('previewView.act', { id: controller.id, action: 'reload' })} />
    </div>
  );
}

interface Props {
  controller: PreviewController;
  url: string;
  /** The session's host, while that is out of reach. */
  lostHost?: string | null;
  /** The view is placed again whenever this grows, which loads the address. */
  reloadCount: number;
  pageWidth?: number;
}

/** Keeps the room in which the desktop lays the preview's view, and stands in for that while it is hidden. */
export function Stage({ controller, url, lostHost, reloadCount, pageWidth }: Props): ReactElement {
  const { id } = controller;
  const stage = useRef<HTMLDivElement>(null);
  const room = useRoom(stage);
  const frozen = useStore(controller.store, (state) => state.frozen);
  const isShown = useStore(controller.store, ({ status }) => status.condition === 'shown');
  const [still, setStill] = useState<Blob>();
  const [isCovered, isPicking] = [room?.isCovered, frozen !== undefined];

  useEffect(() => {
    if (room && reloadCount)
      act('previewView.place', { id, bounds: room.bounds, pageWidth, isCovered: room.isCovered || isPicking });
  }, [id, room, reloadCount, pageWidth, isPicking]);
  useEffect(() => () => act('previewView.hide', { id }), [id]);
  useEffect(() => {
    // Without it, the stage is only blank for as long as the menu is open.
    if (isCovered && isShown)
      request('previewView.picture', { id }).then(
        (bytes) => setStill(asPicture(bytes)),
        () => {},
      );
  }, [id, isCovered, isShown]);
  // The picture would no longer match the page under it.
  const size = room && `${room.bounds.width} ${pageWidth}`;
  useEffect(
    () => void (size && controller.state.editing === undefined && controller.state.frozen && controller.tidyComments()),
    [controller, size],
  );

  return (
    <div className="preview-room">
      <div ref={stage} className="preview-stage" style={{ maxWidth: pageWidth }}>
        {frozen ? (
          <PickLayer controller={controller} frozen={frozen} />
        ) : (
          isShown && still && <Picture picture={still} name="" className="preview-picture" />
        )}
        {!frozen && <Condition controller={controller} url={url} lostHost={lostHost} />}
      </div>
    </div>
  );
}
