import { z } from 'zod';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { useApp } from './app-store';

const ZOOM_STEPS = [0.5, 0.67, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2];

const PaneSize = z.enum(['split', 'folded', 'full']);
type PaneSize = z.infer<typeof PaneSize>;

/** A stored value that is not one of these would break the layout of every tab. */
const PaneView = z.object({ size: PaneSize.catch('split'), zoom: z.literal(ZOOM_STEPS).catch(1) });
type PaneView = z.infer<typeof PaneView>;

/** How the pane is shown, for every tab. */
export const usePaneView = create<PaneView>()(
  persist((): PaneView => ({ size: 'split', zoom: 1 }), {
    name: 'pane',
    merge: (stored, initial) => PaneView.catch(initial).parse(stored),
  }),
);

/** The tabs whose pane is folded only because all that it has was answered in the inbox. */
export const useRestingPanes = create<readonly string[]>()(() => []);

export function restPaneOf(id: string, isResting = true): void {
  useRestingPanes.setState((ids) => [...ids.filter((each) => each !== id), ...(isResting ? [id] : [])], true);
}

export function togglePane(size: PaneSize): void {
  const { activeId = '' } = useApp.getState();
  const wasResting = useRestingPanes.getState().includes(activeId);
  restPaneOf(activeId, false);
  if (wasResting && size === 'folded' && usePaneView.getState().size === 'split') return;
  usePaneView.setState((view) => ({ size: view.size === size ? 'split' : size }));
}

export function unfoldPane(): void {
  restPaneOf(useApp.getState().activeId ?? '', false);
  if (usePaneView.getState().size === 'folded') togglePane('folded');
}

export function zoomPage(step: -1 | 0 | 1): void {
  usePaneView.setState(({ zoom }) => ({ zoom: step ? (ZOOM_STEPS[ZOOM_STEPS.indexOf(zoom) + step] ?? zoom) : 1 }));
}

export function isKeyboardInPane(): boolean {
  return (
    (usePaneView.getState().size === 'full' && document.querySelector('.pane') !== null) ||
    Boolean(document.activeElement?.closest('.pane'))
  );
}
