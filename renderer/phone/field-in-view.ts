// The keyboard takes half of the screen. A browser then keeps the caret in view, but not the buttons under it.

const FIELD = 'textarea, input.field';
const WITH_BUTTONS = '.thread-message, .ask-decision';

function showField(): void {
  const field = document.activeElement;
  if (!field?.matches(FIELD)) return;
  field.closest(WITH_BUTTONS)?.scrollIntoView({ block: 'nearest' });
  // Where both do not fit, the field wins.
  if (field.clientHeight < innerHeight / 2) field.scrollIntoView({ block: 'nearest' });
}

/** Gives what stops it. */
export function keepFieldInView(): () => void {
  const listening = new AbortController();
  for (const name of ['resize', 'input'])
    window.addEventListener(name, () => requestAnimationFrame(showField), { signal: listening.signal });
  return () => listening.abort();
}
