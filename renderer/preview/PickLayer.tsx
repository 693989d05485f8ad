import { messageOf } from '@shared/errors';
import type { Rect } from '@shared/page';
import type { Found, Seek } from '@shared/preview';
import {
  type CSSProperties,
  type KeyboardEvent,
  type PointerEvent,
  type ReactElement,
  useEffect,
  useRef,
  useState,
} from 'react';
import { useStore } from 'zustand';
import { CommentBox } from '../answering/Boxes';
import { Picture } from '../answering/Picture';
import { request } from '../base/bridge';
import type { Frozen, PreviewController } from './preview-controller';

/** A press that moves less is a click. */
const DRAG_PIXELS = 6;
const BOX_PIXELS = 130;
const STEPS: Record<string, 'next' | 'previous' | 'out'> = {
  ArrowDown: 'next',
  ArrowRight: 'next',
  ArrowUp: 'previous',
  ArrowLeft: 'out',
};

function boxOf({ x, y, width, height }: Rect): CSSProperties {
  return { left: x, top: y, width, height };
}

/** The preview as a picture, on which the user picks an element or drags a region, and writes the comment. */
export function PickLayer({ controller, frozen }: { controller: PreviewController; frozen: Frozen }): ReactElement {
  const comment = useStore(controller.store, ({ draft, editing }) => draft.comments.find(({ id }) => id === editing));
  const layer = useRef<HTMLButtonElement>(null);
  const start = useRef<Rect>(undefined);
  const looks = useRef(0);
  const [found, setFound] = useState<Found>();
  const [dragged, setDragged] = useState<Rect>();
  useEffect(() => layer.current?.focus(), []);

  /** Only the latest look counts. */
  const look = async (wanted: Seek, pins = false): Promise<void> => {
    const turn = ++looks.current;
    try {
      const next = await request('previewView.seek', { id: controller.id, wanted });
      if (turn !== looks.current || !next) return;
      setFound(next);
      if (pins) controller.pin(next, layer.current?.clientWidth ?? 1);
    } catch (error) {
      controller.set({ refusal: messageOf(error) });
    }
  };
  const spanTo = ({ clientX, clientY, currentTarget }: PointerEvent): Rect => {
    const { left, top, width, height } = currentTarget.getBoundingClientRect();
    const [x, y] = [Math.max(0, Math.min(width, clientX - left)), Math.max(0, Math.min(height, clientY - top))];
    const from = start.current;
    if (!from || Math.min(Math.abs(x - from.x), Math.abs(y - from.y)) < DRAG_PIXELS)
      return { x, y, width: 0, height: 0 };
    return {
      x: Math.min(x, from.x),
      y: Math.min(y, from.y),
      width: Math.abs(x - from.x),
      height: Math.abs(y - from.y),
    };
  };
  const isChosen = useRef(false);
  const onPointerDown = (event: PointerEvent): void => {
    if (event.button !== 0 || isChosen.current) return;
    start.current = spanTo(event);
    event.currentTarget.setPointerCapture(event.pointerId);
  };
  const onPointerMove = (event: PointerEvent): void => {
    if (isChosen.current) return;
    const span = spanTo(event);
    setDragged(span.width > 0 ? span : undefined);
    if (!start.current) void look({ at: span });
  };
  const onPointerUp = (event: PointerEvent): void => {
    if (!start.current) return;
    isChosen.current = true;
    void look({ at: spanTo(event) }, true).finally(() => {
      isChosen.current = controller.state.editing !== undefined;
      setDragged(undefined);
    });
    start.current = undefined;
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = STEPS[event.key];
    if (event.key === 'Escape') controller.tidyComments();
    else if (comment) document.querySelector<HTMLElement>('.comment-editor textarea')?.focus();
    else if (step) void look({ from: found?.selector, step });
    else if (event.key === 'Enter' && found) {
      isChosen.current = true;
      controller.pin(found, event.currentTarget.clientWidth);
    }
    if (step || event.key === 'Enter') event.preventDefault();
  };
  const marked = dragged ?? found?.rect;
  const below = (marked?.y ?? 0) + (marked?.height ?? 0) + 8;
  const hasRoomBelow = below + BOX_PIXELS < (layer.current?.clientHeight ?? 0);
  return (
    <>
      <button
        ref={layer}
        type="button"
        className="pick-layer"
        aria-label={`Pick an element${found ? `: ${found.quote}` : ''}`}
        data-repeats
        onPointerDown={onPointerDown}
        onPointerMove={onPointerMove}
        onPointerUp={onPointerUp}
        onKeyDown={onKeyDown}
      >
        <Picture picture={frozen.picture} name="" className="preview-picture" />
        {frozen.pins.map(
          (rect, at) => rect && <span key={String(at)} className="pin-box" data-number={at + 1} style={boxOf(rect)} />,
        )}
        {marked && <span className="pin-box picked" style={boxOf(marked)} />}
      </button>
      {comment && (
        <div
          className="comment-editor"
          style={{ top: hasRoomBelow ? below : Math.max(8, (marked?.y ?? 0) - BOX_PIXELS) }}
        >
          <CommentBox
            controller={controller}
            comment={comment}
            onDone={() => document.querySelector<HTMLElement>('.preview .pick')?.focus()}
          />
        </div>
      )}
    </>
  );
}
