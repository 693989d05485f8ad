import type { Side } from '@shared/app-state';
import { type DragEvent, type ReactElement, useState } from 'react';
import { endDrag, useDragged } from '../base/dragging';
import { act } from '../base/failures';

function nearestSide({ clientX, clientY, currentTarget }: DragEvent): Side {
  const { left, top, width, height } = currentTarget.getBoundingClientRect();
  const [x, y] = [(clientX - left) / width - 0.5, (clientY - top) / height - 0.5];
  if (Math.abs(x) >= Math.abs(y)) return x < 0 ? 'left' : 'right';
  return y < 0 ? 'top' : 'bottom';
}

/** Lies over a terminal while another session is dragged, and takes it into a split. */
export function SplitTarget({ besideId }: { besideId: string }): ReactElement | null {
  const id = useDragged(({ sessionId }) => sessionId);
  const [side, setSide] = useState<Side>();
  if (!id || id === besideId) return null;
  const onDrop = (event: DragEvent): void => {
    act('sessions.split', { id, besideId, side: nearestSide(event) });
    setSide(undefined);
    endDrag();
  };
  return (
    <div
      className="split-target"
      aria-hidden
      data-side={side}
      onDragOver={(event) => {
        event.preventDefault();
        setSide(nearestSide(event));
      }}
      onDragLeave={() => setSide(undefined)}
      onDrop={onDrop}
    />
  );
}
