import { type DragEvent, useState } from 'react';
import { endDrag } from '../base/dragging';

type DropSide = 'before' | 'after';

interface DropProps {
  'data-drop'?: DropSide;
  onDragOver(event: DragEvent): void;
  onDragLeave(): void;
  onDrop(event: DragEvent): void;
}

/** The props of an item in a list, before or after which another can be dropped. */
export function useDropSide(
  isVertical: boolean,
  isWelcome: () => boolean,
  onDrop: (side: DropSide) => void,
): DropProps {
  const [side, setSide] = useState<DropSide>();
  const sideOf = ({ clientX, clientY, currentTarget }: DragEvent): DropSide => {
    const { left, top, width, height } = currentTarget.getBoundingClientRect();
    return (isVertical ? clientY < top + height / 2 : clientX < left + width / 2) ? 'before' : 'after';
  };
  return {
    'data-drop': side,
    onDragOver(event) {
      if (!isWelcome()) return;
      event.preventDefault();
      setSide(sideOf(event));
    },
    onDragLeave: () => setSide(undefined),
    onDrop(event) {
      setSide(undefined);
      if (isWelcome()) onDrop(sideOf(event));
      endDrag();
    },
  };
}
