import { create } from 'zustand';
import { persist } from 'zustand/middleware';

const ZOOM_STEPS = [0.5, 0.67, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2];

export type PaneSize = 'split' | 'folded' | 'full';

/** How the pane is shown, for every tab. */
export const usePaneView = create<{ size: PaneSize; zoom: number }>()(
  persist(() => ({ size: 'split' as PaneSize, zoom: 1 }), { name: 'pane' }),
);

export function togglePane(size: PaneSize): void {
  usePaneView.setState((view) => ({ size: view.size === size ? 'split' : size }));
}

export function unfoldPane(): void {
  if (usePaneView.getState().size === 'folded') togglePane('folded');
}

export function zoomPage(step: -1 | 0 | 1): void {
  usePaneView.setState(({ zoom }) => ({ zoom: step ? (ZOOM_STEPS[ZOOM_STEPS.indexOf(zoom) + step] ?? zoom) : 1 }));
}

export function isKeyboardInPane(): boolean {
  return usePaneView.getState().size === 'full' || Boolean(document.activeElement?.closest('.pane'));
}
