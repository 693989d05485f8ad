import type { PageAnchor } from '@shared/page';
import { anchorOfElement, anchorOfLines, anchorOfSelection, rangeOver } from './anchors';
import { closest, findAll, matches, reveal } from './dom';

/** Elements that are commented on as one, whatever is inside them. */
const WHOLES = '.diff-line, tr, label, svg, pre, img, button, input, select, textarea';
const STEPS = new Map([
  ['ArrowDown', 1],
  ['ArrowRight', 1],
  ['ArrowUp', -1],
  ['ArrowLeft', -1],
  ['PageDown', 10],
  ['PageUp', -10],
  ['End', Infinity],
  ['Home', -Infinity],
]);

function hasOwnText(element: Element): boolean {
  return [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
}

function isInline(element: Element): boolean {
  return !matches(element, WHOLES) && getComputedStyle(element).display === 'inline';
}

/** Text in a block further in is that block's. */
function holdsText(element: Element): boolean {
  return (
    hasOwnText(element) ||
    [...element.childNodes].some((node) => node instanceof Element && isInline(node) && holdsText(node))
  );
}

function isBlock(element: Element): boolean {
  if (element.parentElement && closest(element.parentElement, WHOLES)) return false;
  const isOne = matches(element, WHOLES) || (!isInline(element) && holdsText(element));
  return isOne && element.checkVisibility() && !closest(element, '[data-recto-block="gone"]');
}

/** The paragraph, row, drawing or the like that an element is, or is a part of. */
export function blockAround(element: Element): Element | undefined {
  if (isBlock(element)) return element;
  return element.parentElement ? blockAround(element.parentElement) : undefined;
}

/**
 * Moves through a page's paragraphs, rows, controls and diff lines by key. With Shift it takes in several.
 * It looks only at the elements that it passes: asking about all of a long page's would lay it out whole.
 */
export class BlockCursor {
  private readonly elements = findAll('body, body *');
  private from = -1;
  private at = -1;

  /** Around all that is chosen. */
  get range(): Range | undefined {
    const [first, last] = this.ends;
    return first && rangeOver(first, last);
  }

  /** Gives whether the key is one that moves. The first goes to the top of what is in view. */
  move({ key, shiftKey }: KeyboardEvent): boolean {
    const step = STEPS.get(key);
    if (!step) return false;
    const isFirst = this.at < 0;
    this.at = (isFirst && Number.isFinite(step) ? this.firstInView() : this.after(step)) ?? -1;
    if (isFirst || !shiftKey) this.from = this.at;
    const block = this.elements[this.at];
    if (block) reveal(rangeOver(block));
    return true;
  }

  anchor(): PageAnchor | undefined {
    const [first, last] = this.ends;
    if (!first || !last) return undefined;
    if (first === last) return anchorOfElement(first);
    if (matches(first, '.diff-line') && matches(last, '.diff-line')) return anchorOfLines(first, last);
    window.getSelection()?.removeAllRanges();
    window.getSelection()?.addRange(rangeOver(first, last));
    return anchorOfSelection() ?? anchorOfElement(first);
  }

  private get ends(): (Element | undefined)[] {
    return [this.elements[Math.min(this.from, this.at)], this.elements[Math.max(this.from, this.at)]];
  }

  private firstInView(): number | undefined {
    const partAbove = findAll('.recto-part').findLast((part) => part.getBoundingClientRect().top < 0);
    const start = partAbove ? this.elements.indexOf(partAbove) : 0;
    return this.seek(start, 1, (each) => isBlock(each) && each.getBoundingClientRect().top >= 0) ?? this.seek(0, 1);
  }

  private after(step: number): number | undefined {
    const direction = Math.sign(step);
    if (!Number.isFinite(step)) return this.seek(direction > 0 ? this.elements.length - 1 : 0, -direction);
    let { at } = this;
    for (let count = 0; count < Math.abs(step); count++) at = this.seek(at + direction, direction) ?? at;
    return at;
  }

  private seek(start: number, direction: number, suits = isBlock): number | undefined {
    for (let at = start; this.elements[at]; at += direction) if (suits(this.elements[at] as Element)) return at;
    return undefined;
  }
}
