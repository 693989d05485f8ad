import { tell } from './channel';
import { matches } from './dom';

function isForThePage({ target, defaultPrevented }: Event): boolean {
  return defaultPrevented || (target instanceof Element && matches(target, 'input[type=file]'));
}

/** An image that is dropped or pasted on the page is meant for the answer. */
export function watchPictures(): void {
  window.addEventListener('dragover', (event) => {
    if (event.dataTransfer?.types.includes('Files') && !isForThePage(event)) event.preventDefault();
  });
  window.addEventListener('drop', (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0 || isForThePage(event)) return;
    event.preventDefault();
    tell({ type: 'files', files });
  });
  // A page is shown no clipboard event, so the window does the pasting.
  window.addEventListener('keydown', ({ key, ctrlKey, metaKey, target }) => {
    const isInField = target instanceof Element && matches(target, ':read-write');
    if (key === 'v' && (ctrlKey || metaKey) && !isInField) tell({ type: 'paste' });
  });
}
