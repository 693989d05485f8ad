const SETTLING_FRAMES = 3;
let settling = 0;

// These functions go through the prototypes, because a field named "children" or "matches" hides its form's
// member of that name, and a named form hides the document's.
export function findAll<Found extends Element>(selector: string): Found[] {
  return [...(Document.prototype.querySelectorAll.call(document, selector) as NodeListOf<Found>)];
}

export function childrenOf(element: Element): Element[] {
  return [...Reflect.get(Element.prototype, 'children', element)];
}

export function matches(element: Element, selector: string): boolean {
  return Element.prototype.matches.call(element, selector);
}

export function closest(element: Element | null | undefined, selector: string): Element | undefined {
  return (element && Element.prototype.closest.call(element, selector)) ?? undefined;
}

export function reveal(range: Range): void {
  const element = range.startContainer instanceof Element ? range.startContainer : range.startContainer.parentElement;
  for (let folded = closest(element, 'details'); folded; folded = closest(folded.parentElement, 'details'))
    folded.toggleAttribute('open', true);
  scrollUntilSettled(() => {
    const { top, bottom } = range.getBoundingClientRect();
    // The margins keep it clear of the find bar and the banner, which the window draws over the page.
    return top < 48 || bottom > window.innerHeight - 64 ? top - window.innerHeight / 3 : 0;
  });
}

/** A long page's parts get their real height only once they are near the screen, which may move the target again. */
export function scrollUntilSettled(distance: () => number, framesLeft: number = SETTLING_FRAMES): void {
  cancelAnimationFrame(settling);
  const top = distance();
  if (top) window.scrollBy({ top, behavior: 'instant' });
  if (framesLeft > 0 && (top || framesLeft < SETTLING_FRAMES))
    settling = requestAnimationFrame(() => scrollUntilSettled(distance, framesLeft - 1));
}

/** Adds rules that the page's own markup cannot remove or come after. */
export function adoptStyles(rules: string): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(rules);
  document.adoptedStyleSheets.push(sheet);
}
