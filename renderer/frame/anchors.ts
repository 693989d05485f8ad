import type { PageAnchor } from '@shared/page';
import { pointAt } from '@shared/point';
import { childrenOf, closest, findAll, matches } from './dom';
import { TextIndex } from './text-index';
import { asSorted, writtenPositionOf } from './written-order';

const ELEMENT_QUOTE_CHARACTERS = 300;
/** A long quote is found by its start. */
const SOUGHT_CHARACTERS = 1000;
const MARK = 'data-recto-mark';

function selectorOf(element: Element): string {
  const parent = element.parentElement;
  if (!parent || element.localName === 'body') return 'body';
  // A mark of change is not there in the clean text.
  if (matches(parent, `[${MARK}]`)) return `${selectorOf(elementAround(parent))} ${CSS.escape(element.localName)}`;
  const id = element.getAttribute('id');
  if (id && findAll(`#${CSS.escape(id)}`).length === 1) return `#${CSS.escape(id)}`;
  const alike = childrenOf(parent).filter(({ localName }) => localName === element.localName);
  const nth = alike.length > 1 ? `:nth-of-type(${writtenPositionOf(element, alike)})` : '';
  return `${selectorOf(parent)} > ${CSS.escape(element.localName)}${nth}`;
}

export function elementAround(node: Node): Element {
  const element = node instanceof Element ? node : (node.parentElement ?? document.body);
  return (matches(element, `[${MARK}]`) && element.parentElement) || element;
}

/** Whole lines of one file of a diff, from `from` to `to` in either order. */
export function anchorOfLines(from: Element, to: Element): PageAnchor {
  const file = closest(from, '.diff');
  const all = [...(file?.querySelectorAll('.diff-line') ?? [])];
  const ends = [from, to].map((line) => (all.includes(line) ? all.indexOf(line) : all.length - 1));
  const lines = all.slice(Math.min(...ends), Math.max(...ends) + 1);
  const numbers = (side: string): number[] =>
    lines.map((line) => Number(line.firstElementChild?.getAttribute(`data-${side}`))).filter(Boolean);
  const side = numbers('new').length > 0 ? 'new' : 'old';
  return {
    quote: lines.map((line) => line.textContent).join('\n'),
    selector: selectorOf(lines[0] ?? from),
    file: file?.getAttribute('data-file') ?? undefined,
    line: numbers(side)[0],
    endLine: numbers(side).at(-1),
    side,
  };
}

export function anchorOfSelection(): PageAnchor | undefined {
  const selection = window.getSelection();
  const quote = selection?.toString().trim();
  if (!selection || !quote || selection.isCollapsed) return undefined;
  const range = selection.getRangeAt(0);
  const lines = findAll('.diff-line').filter((line) => range.intersectsNode(line));
  // A triple click runs on to the very start of the next line.
  if (lines.length > 1 && range.endOffset === 0) lines.pop();
  if (lines[0]) return anchorOfLines(lines[0], lines.at(-1) ?? lines[0]);
  const start = elementAround(range.startContainer);
  const element = new TextIndex(start).text.includes(quote) ? start : elementAround(range.commonAncestorContainer);
  return { quote, selector: selectorOf(element), offset: new TextIndex(element).offsetOf(range) };
}

export function anchorOfElement(element: Element): PageAnchor {
  const line = closest(element, '.diff-line');
  if (line) return anchorOfLines(line, line);
  const label = ['alt', 'aria-label', 'title', 'name'].map((name) => element.getAttribute(name)).find(Boolean);
  const text = [...new TextIndex(element).text.replace(/\s+/g, ' ').trim()];
  const quote = text.slice(0, ELEMENT_QUOTE_CHARACTERS).join('') + (text.length > ELEMENT_QUOTE_CHARACTERS ? '…' : '');
  return { quote: quote || label || `<${element.localName}>`, selector: selectorOf(element) };
}

export function anchorOfPoint(image: Element, { clientX, clientY }: MouseEvent): PageAnchor {
  const { left, top, width, height } = image.getBoundingClientRect();
  return { ...anchorOfElement(image), point: pointAt((clientX - left) / width, (clientY - top) / height) };
}

export function rangeOver(first: Element, last: Element = first): Range {
  const range = new Range();
  range.setStartBefore(first);
  range.setEndAfter(last);
  return range;
}

/** Finds what an anchor points at: where it was, or wherever a new revision has moved it. */
export function locate(anchor: PageAnchor): Range | undefined {
  const [element] = findAll(asSorted(anchor.selector));
  if (element && anchor.offset === undefined && anchorOfElement(element).quote === anchor.quote)
    return rangeOver(element);
  for (const root of [anchor.side ? closest(element, '.diff') : element, document.body]) {
    if (!root) continue;
    const index = new TextIndex(root);
    const from = anchor.offset ?? (element ? index.offsetOf(rangeOver(element)) : 0);
    const found = [...index.matches(anchor.quote.replace(/…$/, '').slice(0, SOUGHT_CHARACTERS), '')];
    const [nearest] = found.sort(([a], [b]) => Math.abs(a - from) - Math.abs(b - from));
    if (nearest) return index.range(...nearest);
  }
  return undefined;
}
