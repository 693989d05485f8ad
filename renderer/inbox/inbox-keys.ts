import type { KeyboardEvent } from 'react';

const STEPS: Record<string, number | undefined> = { ArrowDown: 1, ArrowUp: -1 };
const STOPS = '.inbox-item :is(button, input):not(:disabled)';

/** Up and Down go through the items and all that answers them. In a list of options they move without choosing. */
export function stepThroughInbox(event: KeyboardEvent): void {
  const step = STEPS[event.key];
  if (!step || event.altKey || event.ctrlKey || event.metaKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>(STOPS)];
  const follows = (stop: Element): boolean =>
    Boolean((event.target as Element).compareDocumentPosition(stop) & Node.DOCUMENT_POSITION_FOLLOWING);
  (step > 0 ? stops.find(follows) : stops.findLast((stop) => stop !== event.target && !follows(stop)))?.focus();
}

/** A card that is answered goes, and takes the keyboard with it. It then goes to the first item that is left. */
export function keepKeyboardIn(inbox: HTMLElement | null): (() => void) | undefined {
  if (!inbox) return undefined;
  const changes = new MutationObserver(() => {
    const isLost = document.activeElement === document.body || document.activeElement?.matches(':disabled');
    if (isLost) (inbox.querySelector<HTMLElement>(STOPS) ?? inbox).focus({ preventScroll: true });
  });
  changes.observe(inbox, { childList: true, subtree: true, attributeFilter: ['disabled'] });
  return () => changes.disconnect();
}
