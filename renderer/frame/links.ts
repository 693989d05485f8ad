import { tell } from './channel';
import { matches } from './dom';

/** A frame never navigates: a link scrolls within the page, or is handed to the window. */
export function watchLinks(): void {
  const follow = (event: MouseEvent): void => {
    const link = event.composedPath().find((node) => node instanceof Element && matches(node, 'a[*|href], area[href]'));
    const target = link instanceof Element && (link.getAttribute('href') ?? link.getAttribute('xlink:href'));
    if (!target || target.startsWith('#') || event.defaultPrevented || event.button > 1) return;
    event.preventDefault();
    if (event.isTrusted) tell({ type: 'link', url: target });
  };
  window.addEventListener('click', follow);
  window.addEventListener('auxclick', follow);
}
