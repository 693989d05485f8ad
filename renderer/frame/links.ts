import { rangeOver } from './anchors';
import { tell } from './channel';
import { findAll, matches, reveal } from './dom';
import { isOnPhone } from './facts';

/** On a phone the sanitiser has moved a link's address to the first. */
const ADDRESS_ATTRIBUTES = ['data-recto-link', 'href', 'xlink:href'].slice(isOnPhone ? 0 : 1);

/** Left to a phone's browser, a link within the page would load the app in the frame, and be a step for Back. */
function goToFragment(fragment: string): void {
  const isNamed = (element: Element, name: string): boolean => {
    const value = element.getAttribute(name) ?? '';
    return [value, encodeURI(value)].includes(fragment);
  };
  if (!fragment) window.scrollTo({ top: 0 });
  const place = findAll('[id], a[name]').find((each) => fragment && (isNamed(each, 'id') || isNamed(each, 'name')));
  if (place) reveal(rangeOver(place));
}

/** A frame never navigates: a link scrolls within the page, or is handed to the window. */
export function watchLinks(): void {
  const follow = (event: MouseEvent): void => {
    const link = event.composedPath().find((node) => node instanceof Element && matches(node, 'a[*|href], area[href]'));
    if (!(link instanceof Element)) return;
    const target = ADDRESS_ATTRIBUTES.map((name) => link.getAttribute(name)).find(Boolean);
    if (isOnPhone && target?.startsWith('#')) {
      event.preventDefault();
      goToFragment(target.slice(1));
    }
    if (!target || target.startsWith('#') || event.defaultPrevented || event.button > 1) return;
    event.preventDefault();
    if (event.isTrusted) tell({ type: 'link', url: target });
  };
  window.addEventListener('click', follow);
  window.addEventListener('auxclick', follow);
}
