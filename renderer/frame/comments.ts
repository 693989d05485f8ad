import type { PageAnchor } from '@shared/page';
import { anchorOfElement, anchorOfLines, anchorOfPoint, anchorOfSelection, elementAround, locate } from './anchors';
import { BlockCursor } from './block-cursor';
import { listen, tell } from './channel';
import { extentOf, isOnCard } from './comment-cards';
import { closest, matches } from './dom';
import { isOnOverlay, Layer } from './overlay';

const [offer, pointer] = [new Layer(), new Layer()];
let isPicking = false;
let cursor: BlockCursor | undefined;
/** Where a drag along a diff's line numbers began, and the last such line, which Shift extends from. */
let dragStart: Element | undefined;
let lastLine: Element | undefined;

function startComment(anchor: PageAnchor): void {
  setPicking(false);
  offer.clear();
  window.getSelection()?.removeAllRanges();
  tell({ type: 'comment', anchor, ...extentOf(anchor, locate(anchor)) });
}

function setPicking(on: boolean): void {
  isPicking = on;
  cursor = undefined;
  pointer.clear();
}

function offerComment(): void {
  offer.clear();
  const anchor = anchorOfSelection();
  const end =
    anchor && [...(window.getSelection()?.getRangeAt(0).getClientRects() ?? [])].findLast(({ width }) => width > 0);
  if (!anchor || !end) return;
  const button = offer.add('button', 'offer', Math.min(end.right, window.innerWidth - 100), end.bottom + 4);
  button.textContent = 'Comment';
  // Pressing it must not clear the selection.
  button.onmousedown = (event) => event.preventDefault();
  button.onclick = () => startComment(anchor);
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
    if (!element || !(isPicking || event.altKey || matches(element, 'figure.picture img'))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    startComment(matches(element, 'img') ? anchorOfPoint(element, event) : anchorOfElement(element));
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
  document.addEventListener('selectionchange', () => window.getSelection()?.isCollapsed && offer.clear());
  window.addEventListener('keyup', ({ key }) =>
    key === 'Escape' ? tell({ type: 'escape' }) : key === 'Shift' && offerComment(),
  );

  listen('pick', ({ on }) => {
    const anchor = on ? anchorOfSelection() : undefined;
    if (anchor) startComment(anchor);
    else setPicking(on);
  });
}
