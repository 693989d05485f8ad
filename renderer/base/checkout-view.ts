// Which of its checkout's views each session shows. It is this viewer's own, and outlasts a restart.
import { z } from 'zod';
import { create } from 'zustand';
import { useApp } from './app-store';
import { keepText, keptValue } from './kept-text';

const KEPT = 'checkout-views';
const SESSIONS_KEPT = 300;

export const CHECKOUT_VIEWS = { terminal: 'Terminal', changes: 'Changes', files: 'Files', timeline: 'Timeline' };
export type CheckoutView = keyof typeof CHECKOUT_VIEWS;

const Shown = z.object({
  view: z.enum(['terminal', 'changes', 'files', 'timeline']),
  /** What stands beside any view but the terminal's. */
  beside: z.enum(['terminal', 'pages']).optional(),
});
type Shown = z.infer<typeof Shown>;
const AT_FIRST: Shown = { view: 'terminal' };

/** By session. The one that was changed last comes last. */
export const useShownViews = create<ReadonlyMap<string, Shown>>()(
  () => new Map(keptValue(KEPT, z.array(z.tuple([z.string(), Shown])))),
);

export function shownIn(id: string | undefined = useApp.getState().activeId): Shown {
  return useShownViews.getState().get(id ?? '') ?? AT_FIRST;
}

export function useShownIn(id: string | undefined): Shown {
  return useShownViews((all) => all.get(id ?? '') ?? AT_FIRST);
}

export function changeShown(id: string, change: Partial<Shown>): void {
  const [before, shown] = [shownIn(id), { ...shownIn(id), ...change }];
  if (shown.view === before.view && shown.beside === before.beside) return;
  const others = [...useShownViews.getState()].filter(([each]) => each !== id).slice(-SESSIONS_KEPT);
  useShownViews.setState(new Map([...others, [id, shown]]), true);
  keepText(KEPT, JSON.stringify([...useShownViews.getState()]));
}
