import { activateTab } from '../base/view';

const STEPS: Record<string, number | undefined> = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 };

/**
 * The arrow keys go through the rows as they are on screen. A session is shown as it is reached, but a task with no lead
 * only takes the keyboard, since showing it would start an agent. Gives whether the key was an arrow.
 */
export function stepFrom(row: HTMLElement, key: string): boolean {
  const step = STEPS[key];
  if (!step) return false;
  // In the sidebar the document's order is not the screen's, because a tab list may hold only tabs.
  const rows = [...(row.closest('.session-list, .tab-strip')?.querySelectorAll<HTMLElement>('.tab') ?? [])].sort(
    (a, b) => Number(a.style.gridRowStart) - Number(b.style.gridRowStart),
  );
  const next = rows.at((rows.indexOf(row) + step) % rows.length);
  next?.focus();
  if (next?.dataset.session) activateTab(next.dataset.session);
  return true;
}
