// These go through the prototypes, because a field named "children" or "matches" hides its form's member of that name,
// and a named form hides the document's.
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

/** An element's shown text as one string, with the way between positions in it and ranges. */
export class TextIndex {
  readonly text: string;
  private readonly nodes: { node: Text; start: number }[] = [];

  constructor(root: Element) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    let text = '';
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      if (
        closest(
          node.parentElement,
          'script, style, title, textarea, select, [hidden], .katex-mathml, del[data-recto-mark]',
        )
      )
        continue;
      this.nodes.push({ node: node as Text, start: text.length });
      text += node.nodeValue;
    }
    this.text = text;
  }

  range(start: number, end: number): Range {
    const range = new Range();
    const [first, last] = [start, end - 1].map((at) => this.nodes.findLast((each) => each.start <= at));
    if (first) range.setStart(first.node, start - first.start);
    if (last) range.setEnd(last.node, end - last.start);
    return range;
  }

  /** How far into the text a range begins. */
  offsetOf(range: Range): number {
    const first = this.nodes.find(({ node }) => range.intersectsNode(node));
    return first ? first.start + (first.node === range.startContainer ? range.startOffset : 0) : 0;
  }

  /** Where `wanted` stands, whatever the white space in either. */
  *matches(wanted: string, flags: string): Generator<[start: number, end: number]> {
    const words = wanted
      .trim()
      .split(/\s+/)
      .map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
    if (!words[0]) return;
    for (const match of this.text.matchAll(new RegExp(words.join('\\s*'), `g${flags}`)))
      yield [match.index, match.index + match[0].length];
  }
}

export function reveal(range: Range): void {
  const element = range.startContainer instanceof Element ? range.startContainer : range.startContainer.parentElement;
  for (let folded = closest(element, 'details'); folded; folded = closest(folded.parentElement, 'details'))
    folded.toggleAttribute('open', true);
  const { top, bottom } = range.getBoundingClientRect();
  // The margins keep it clear of the find bar and the banner, which the window draws over the page.
  if (top < 48 || bottom > window.innerHeight - 64)
    window.scrollBy({ top: top - window.innerHeight / 3, behavior: 'instant' });
}

/** Adds rules that the page's own markup cannot remove or come after. */
export function adoptStyles(rules: string): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(rules);
  document.adoptedStyleSheets.push(sheet);
}
