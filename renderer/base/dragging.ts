import type { DragEvent } from 'react';
import { create } from 'zustand';

type Dragged = { sessionId?: string; workspace?: string };

/** The session or the workspace that is being dragged. A browser tells a target what it is only at the drop. */
export const useDragged = create<Dragged>()(() => ({}));

export function endDrag(): void {
  useDragged.setState({}, true);
}

/** The props of an element that can be dragged. */
export function dragging(dragged: Dragged): {
  draggable: true;
  onDragStart(event: DragEvent): void;
  onDragEnd(): void;
} {
  return {
    draggable: true,
    onDragStart({ dataTransfer }) {
      dataTransfer.setData('application/x-recto-tab', dragged.sessionId ?? '');
      useDragged.setState(dragged, true);
    },
    onDragEnd: endDrag,
  };
}
