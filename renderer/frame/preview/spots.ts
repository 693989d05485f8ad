import type { Rect } from '@shared/page';
import type { Found, Seek, Spot } from '@shared/preview';

const QUOTE_CHARACTERS = 300;
const CANDIDATES = 500;
const ALIKE = 0.5;
const STEPPED =
  'a, button, input, select, textarea, img, svg, video, canvas, h1, h2, h3, h4, h5, h6, p, li, label, td, th, [role]';

function isOnly(selector: string): boolean {
  return document.querySelectorAll(selector).length === 1;
}

/** By a name that the app gave it or a parent, since those outlast an edit better than a position does. */
export function selectorOf(element: Element): string {
  const { id, localName, parentElement: parent } = element;
  const testId = element.getAttribute('data-testid');
  const named = [testId && `[data-testid="${CSS.escape(testId)}"]`, id && `#${CSS.escape(id)}`].find(
    (each) => each && isOnly(each),
  );
  if (named || !parent || localName === 'body') return named || localName;
  const alike = [...parent.children].filter((each) => each.localName === localName);
  return `${selectorOf(parent)} > ${CSS.escape(localName)}${alike.length > 1 ? `:nth-of-type(${alike.indexOf(element) + 1})` : ''}`;
}

function tidy(text: string): string {
  return text.replace(/\s+/g, ' ').trim().slice(0, QUOTE_CHARACTERS).toWellFormed();
}

/** Never a field's value, which may be a password. */
function quoteOf(element: Element): string {
  const label = ['aria-label', 'alt', 'placeholder', 'title', 'name']
    .map((name) => element.getAttribute(name))
    .find(Boolean);
  return (
    // biome-ignore lint/performance/useDomNodeTextContent: it must be only what the user sees, and no script or hidden text.
    tidy(element instanceof HTMLElement ? element.innerText : (element.textContent ?? '')) ||
    tidy(label ?? `<${element.localName}>`)
  );
}

function overlap(a: Rect, b: Rect): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

function wordsIn(element: Element, region: Rect): string {
  const [walker, range] = [document.createTreeWalker(element, NodeFilter.SHOW_TEXT), document.createRange()];
  let words = '';
  while (walker.nextNode() && words.length < QUOTE_CHARACTERS) {
    range.selectNode(walker.currentNode);
    if (overlap(range.getBoundingClientRect(), region)) words += `${walker.currentNode.textContent} `;
  }
  return tidy(words);
}

export function rectOf(element: Element, region?: Rect): Rect {
  const { x, y, width, height } = element.getBoundingClientRect();
  return region ? { ...region, x: x + region.x, y: y + region.y } : { x, y, width, height };
}

function describe(element: Element): Found {
  return { selector: selectorOf(element), quote: quoteOf(element), rect: rectOf(element) };
}

function around(rect: Rect): Found {
  const holds = (element: Element): boolean => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    return left <= rect.x && top <= rect.y && right >= rect.x + rect.width && bottom >= rect.y + rect.height;
  };
  const under = document.elementsFromPoint(rect.x + rect.width / 2, rect.y + rect.height / 2);
  if (rect.width === 0) return describe(under[0]?.closest('svg') ?? under[0] ?? document.body);
  // A drag seldom stays within the element that it is about.
  const element = under.find(holds) ?? document.body;
  const own = rectOf(element);
  const region = {
    x: Math.round(rect.x - own.x),
    y: Math.round(rect.y - own.y),
    width: Math.round(rect.width),
    height: Math.round(rect.height),
  };
  return { selector: selectorOf(element), quote: wordsIn(element, rect), rect, region };
}

export function seek(wanted: Seek): Found | undefined {
  if ('at' in wanted) return around(wanted.at);
  const from = wanted.from ? document.querySelector(wanted.from) : null;
  if (wanted.step === 'out') return describe(from?.parentElement?.closest('body, body *') ?? document.body);
  const screen = { x: 0, y: 0, width: innerWidth, height: innerHeight };
  const stops = [...document.body.querySelectorAll('*')].filter(
    (each) =>
      each === from ||
      ((each.matches(STEPPED) || (each.childElementCount === 0 && each.textContent?.trim())) &&
        overlap(rectOf(each), screen) &&
        each.checkVisibility()),
  );
  const at = from ? stops.indexOf(from) : -1;
  const next = stops.at(wanted.step === 'next' ? (at + 1) % stops.length : Math.max(at, 0) - 1);
  return next && describe(next);
}

function wordsOf(text: string): Set<string> {
  return new Set(text.toLowerCase().split(/[^\p{L}\p{N}]+/u));
}

/** From 0 to 1. */
function likeness(a: string, b: string): number {
  const [ofA, ofB] = [wordsOf(a), wordsOf(b)];
  const shared = [...ofA].filter((word) => ofB.has(word)).length;
  return (2 * shared) / (ofA.size + ofB.size);
}

/** An edit may move an element and change its words. It is the one of its kind that is most like it, or else the one at its selector. */
export function elementOf({ selector, quote, region }: Spot): Element | undefined {
  const atSelector = document.querySelector(selector) ?? undefined;
  const kind = / > ([\w-]+)(:nth-of-type\(\d+\))?$/.exec(selector)?.[1];
  if (region || !kind || (atSelector && quoteOf(atSelector) === quote)) return atSelector;
  const [best, second] = [...document.getElementsByTagName(kind)]
    .slice(0, CANDIDATES)
    .map((element) => ({ element, score: likeness(quote, quoteOf(element)) }))
    .sort((a, b) => b.score - a.score);
  return best && best.score >= ALIKE && best.score > (second?.score ?? 0) ? best.element : atSelector;
}
