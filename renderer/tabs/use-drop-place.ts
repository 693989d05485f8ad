import { type DragEvent, useState } from 'react';
import { endDrag } from '../base/dragging';

type Place = 'before' | 'after';

interface DropProps {
  'data-drop'?: Place;
  onDragOver(event: DragEvent): void;
  onDragLeave(): void;
  onDrop(event: DragEvent): void;
}

/** The props of an item in a list, before or after which another can be dropped. */
export function useDropPlace(isVertical: boolean, isWelcome: () => boolean, onDrop: (place: Place) => void): DropProps {
  const [place, setPlace] = useState<Place>();
  const placeOf = ({ clientX, clientY, currentTarget }: DragEvent): Place => {
    const { left, top, width, height } = currentTarget.getBoundingClientRect();
    return (isVertical ? clientY < top + height / 2 : clientX < left + width / 2) ? 'before' : 'after';
  };
  return {
    'data-drop': place,
    onDragOver(event) {
      if (!isWelcome()) return;
      event.preventDefault();
      setPlace(placeOf(event));
    },
    onDragLeave: () => setPlace(undefined),
    onDrop(event) {
      setPlace(undefined);
      if (isWelcome()) onDrop(placeOf(event));
      endDrag();
    },
  };
}
