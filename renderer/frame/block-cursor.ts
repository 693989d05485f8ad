import type { Anchor } from '@shared/page';
import { anchorOfElement, anchorOfLines, anchorOfSelection, rangeOver } from './anchors';
import { closest, findAll, matches, reveal } from './dom';

/** These are commented on as one, whatever is inside them. */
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

function blockAround(element: Element): Element {
  const parent = element.parentElement;
  if (!parent) return element;
  if (closest(parent, WHOLES)) return blockAround(parent);
  return matches(element, WHOLES) || getComputedStyle(element).display !== 'inline' ? element : blockAround(parent);
}

function hasOwnText(element: Element): boolean {
  return [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
}

/** Moves through a page's paragraphs, rows, controls and diff lines by key. With Shift it takes in several. */
export class BlockCursor {
  private readonly blocks = [
    ...new Set(
      findAll('body, body *')
        .filter((each) => matches(each, WHOLES) || hasOwnText(each))
        .map(blockAround),
    ),
  ].filter((block) => block.checkVisibility() && !closest(block, '[data-recto-block="gone"]'));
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
    const wanted =
      isFirst && Number.isFinite(step)
        ? this.blocks.findIndex((block) => block.getBoundingClientRect().top >= 0)
        : this.at + step;
    this.at = Math.max(0, Math.min(this.blocks.length - 1, wanted));
    if (isFirst || !shiftKey) this.from = this.at;
    const block = this.blocks[this.at];
    if (block) reveal(rangeOver(block));
    return true;
  }

  anchor(): Anchor | undefined {
    const [first, last] = this.ends;
    if (!first || !last) return undefined;
    if (first === last) return anchorOfElement(first);
    if (matches(first, '.diff-line') && matches(last, '.diff-line')) return anchorOfLines(first, last);
    window.getSelection()?.removeAllRanges();
    window.getSelection()?.addRange(rangeOver(first, last));
    return anchorOfSelection() ?? anchorOfElement(first);
  }

  private get ends(): (Element | undefined)[] {
    return [this.blocks[Math.min(this.from, this.at)], this.blocks[Math.max(this.from, this.at)]];
  }
}
