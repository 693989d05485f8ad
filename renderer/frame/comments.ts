import type { PageAnchor } from '@shared/page';
import { anchorOfElement, anchorOfLines, anchorOfPoint, anchorOfSelection, elementAround, locate } from './anchors';
import { BlockCursor, blockAround } from './block-cursor';
import { listen, tell } from './channel';
import { extentOf, isOnCard } from './comment-cards';
import { closest, matches } from './dom';
import { isOnPhone } from './facts';
import { isOnOverlay, Layer } from './overlay';

/** The room that the "Comment" button needs. */
const OFFER = { width: isOnPhone ? 116 : 100, height: 56 };
/** A tap on one of these already means something. */
const CONTROLS = 'a, area, button, input, select, textarea, label, summary, audio, video, recto-zoom, .diff-gutter';
/** A finger's selection has no event for its end, and a tap on the button may clear it just before the click. */
const SELECTION_REST_MS = 200;

const [offer, pointer] = [new Layer(), new Layer()];
let isPicking = false;
let cursor: BlockCursor | undefined;
/** Where a drag along a diff's line numbers began, and the last such line, which Shift extends from. */
let dragStart: Element | undefined;
let lastLine: Element | undefined;
/** On a phone, the block that was tapped last. `below` is how far under its top the tap was. */
let tapped: { block: Element; anchor: PageAnchor; below: number } | undefined;

function startComment(anchor: PageAnchor): void {
  setPicking(false);
  tapped = undefined;
  offer.clear();
  window.getSelection()?.removeAllRanges();
  tell({ type: 'comment', anchor, ...extentOf(anchor, locate(anchor)) });
}

function setPicking(on: boolean): void {
  isPicking = on;
  cursor = undefined;
  pointer.clear();
}

function addOffer(anchor: PageAnchor, x: number, y: number): void {
  const button = offer.add('button', 'offer', Math.min(x, window.innerWidth - OFFER.width), y);
  button.textContent = 'Comment';
  // Pressing it must not clear the selection.
  button.onmousedown = (event) => event.preventDefault();
  button.onclick = () => startComment(anchor);
}

/** Under the block, or by the finger if the block's end is out of sight. */
function offerOnTapped(): void {
  if (!tapped) return;
  const box = tapped.block.getBoundingClientRect();
  const lowest = window.innerHeight - OFFER.height;
  offer.outline(new DOMRect(box.x - 4, box.y - 3, box.width + 8, box.height + 6));
  const y = box.bottom < lowest ? box.bottom + 10 : Math.min(box.top + tapped.below + 20, lowest);
  addOffer(tapped.anchor, Math.max(8, box.left), y);
}

function offerComment(): void {
  offer.clear();
  const anchor = anchorOfSelection();
  const end =
    anchor && [...(window.getSelection()?.getRangeAt(0).getClientRects() ?? [])].findLast(({ width }) => width > 0);
  if (anchor && end) {
    tapped = undefined;
    // A phone draws a handle under the selection's end.
    addOffer(anchor, end.right, end.bottom + (isOnPhone ? 28 : 4));
  } else offerOnTapped();
}

function anchorOfClick(element: Element, event: MouseEvent): PageAnchor {
  return matches(element, 'img') ? anchorOfPoint(element, event) : anchorOfElement(element);
}

/** A second tap on a block, or one on anything else, takes the offer away. */
function noteTap(event: MouseEvent, element?: Element): void {
  const isOnControl = event.target instanceof Element && closest(event.target, CONTROLS);
  const block = isOnControl ? undefined : element && blockAround(element);
  tapped =
    block && block !== tapped?.block
      ? { block, anchor: anchorOfClick(block, event), below: event.clientY - block.getBoundingClientRect().top }
      : undefined;
  offerComment();
}

function pointedAt({ target }: Event): Element | undefined {
  if (!(target instanceof Element) || target === document.documentElement || target === document.body) return undefined;
  if (matches(target, 'img')) return target;
  return closest(target, '.diff-line, svg .node, label, tr') ?? closest(target, 'svg') ?? elementAround(target);
}

function watchPointer(): void {
  const on = (
    type: 'mousedown' | 'mouseup' | 'mousemove' | 'click',
    handle: (event: MouseEvent, element?: Element) => void,
  ): void =>
    window.addEventListener(
      type,
      (event) => event.isTrusted && !isOnOverlay(event) && !isOnCard(event) && handle(event, pointedAt(event)),
      true,
    );
  on('mousemove', (_event, element) => {
    if (!isPicking && !dragStart) return;
    pointer.clear();
    for (const each of new Set([dragStart, element])) if (each) pointer.outline(each.getBoundingClientRect());
  });
  on('mousedown', (event, element) => {
    const isOnGutter = event.button === 0 && event.target instanceof Element && matches(event.target, '.diff-gutter');
    if (isOnGutter) dragStart = (event.shiftKey && lastLine) || element;
    if (isOnGutter || isPicking) event.preventDefault();
  });
  on('mouseup', (_event, element) => {
    if (dragStart) startComment(anchorOfLines(dragStart, closest(element, '.diff-line') ?? dragStart));
    else setTimeout(offerComment);
    [lastLine, dragStart] = [dragStart ?? lastLine, undefined];
  });
  on('click', (event, element) => {
    // On a page that is only a picture, a click has nothing else to mean.
    if (!element || !(isPicking || event.altKey || matches(element, 'figure.picture img'))) {
      if (isOnPhone) noteTap(event, element);
      return;
    }
    event.preventDefault();
    event.stopImmediatePropagation();
    startComment(anchorOfClick(element, event));
  });
}

function pickByKey(event: KeyboardEvent): void {
  if (!isPicking || !event.isTrusted) return;
  cursor ??= new BlockCursor();
  if (event.key !== 'Enter' && !cursor.move(event)) return;
  // Or the key would also change or send the form, if the keyboard is in one.
  event.preventDefault();
  event.stopImmediatePropagation();
  const { range } = cursor;
  const anchor = event.key === 'Enter' && cursor.anchor();
  pointer.clear();
  if (anchor) startComment(anchor);
  else if (range) pointer.outline(range.getBoundingClientRect());
}

export function watchComments(): void {
  watchPointer();
  window.addEventListener('keydown', pickByKey, true);
  let resting: number | undefined;
  document.addEventListener('selectionchange', () => {
    clearTimeout(resting);
    if (isOnPhone) resting = window.setTimeout(offerComment, SELECTION_REST_MS);
    else if (window.getSelection()?.isCollapsed) offer.clear();
  });
  window.addEventListener('keyup', ({ key }) =>
    key === 'Escape' ? tell({ type: 'escape' }) : key === 'Shift' && offerComment(),
  );

  listen('pick', ({ on }) => {
    const anchor = on ? anchorOfSelection() : undefined;
    if (anchor) return startComment(anchor);
    setPicking(on);
    // The window has given us the keyboard too, but Chromium can lose that when it had only just left this frame.
    if (on) window.focus();
  });
}
