// Comments, standing in the page under what they are about.
import type { ShownComment } from '@shared/frame-messages';
import type { PageAnchor } from '@shared/page';
import { elementAround, locate, rangeOver } from './anchors';
import { listen, tell } from './channel';
import { closest, findAll, matches, reveal } from './dom';
import { isOnPhone } from './facts';
import { Layer } from './overlay';
import { ROWS_MOVED } from './tables';

const HOLDER = 'recto-comments';
const FATES = { unchanged: 'unchanged', changed: 'this changed', gone: 'its text is gone' };
const QUOTE_CHARACTERS = 200;

// Shades of the page's own text colour, so that a card suits a page of any colours.
const STYLE = `
  :host { display: grid !important; grid-column: 1 / -1; flex-basis: 100%; gap: 6px; margin: 6px 0 12px; user-select: none }
  .card { all: unset; box-sizing: border-box; padding: 7px 12px; border-left: 2px solid #b7a2ee; border-radius: 3px 8px 8px 3px;
    background: color-mix(in srgb, currentColor 7%, transparent); font: 13px/1.5 'Recto Text', system-ui, sans-serif;
    text-align: start; white-space: pre-wrap; overflow-wrap: anywhere }
  article.card { border-left-color: color-mix(in srgb, currentColor 35%, transparent) }
  button.card { cursor: pointer }
  .card:focus-visible, .card > button:focus-visible { outline: 2px solid #b7a2ee }
  .card > * { display: block }
  .about, s { color: color-mix(in srgb, currentColor 72%, transparent); font-size: 12px }
  .by-agent { margin-top: 7px }
  .by-agent > * { display: block }
  .follow-up { margin-top: -4px }
  .card > button { all: unset; display: block; width: fit-content; margin: 7px 0 2px; padding: 1px 9px; border-radius: 6px; cursor: pointer;
    border: 1px solid color-mix(in srgb, currentColor 25%, transparent); font-size: 12px }
  .changed { color: light-dark(#23693a, #7fbf8e) }`;
const TOUCH_STYLE = '.card { font-size: 14px } .card > button { padding: 9px 16px; font-size: 14px }';

const pins = new Layer();
/** What was drawn under each block, and where each anchor was found: only what has changed is done again. */
const holders = new Map<Element, { holder: HTMLElement; drawnFrom: string; cards: HTMLElement[] }>();
let targets = new Map<string, Target>();
let shown: Shown[] = [];

interface Target {
  range?: Range;
  /** What the range held. A page's script may change that, and a row that is sorted leaves it. */
  text?: string;
  /** The element that the comment's card goes under. */
  block: Element;
}

interface Shown extends Target {
  comment: ShownComment;
  pin?: number;
  card?: HTMLElement;
}

export function isOnCard({ target }: Event): boolean {
  return target instanceof Element && matches(target, HOLDER);
}

/** Where in the viewport a comment points. */
export function extentOf({ point }: PageAnchor, range: Range | undefined): { top: number; bottom: number } {
  const { top = 0, bottom = 0, height = 0 } = range?.getBoundingClientRect() ?? {};
  return point ? { top: top + point.y * height - 10, bottom: top + point.y * height + 10 } : { top, bottom };
}

function add(parent: ParentNode, tag: string, className: string, text = ''): HTMLElement {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

/** The block in which a range ends. A card cannot stand inside a table, a drawing or a block of code. */
function blockAtEnd(range: Range): Element {
  const last = range.endContainer.childNodes[range.endOffset - 1] ?? range.endContainer;
  let element = elementAround(last);
  element = closest(element, '.diff-line') ?? closest(element, 'table, svg, pre, label, button, select') ?? element;
  while (element.parentElement && /^(inline|contents)/.test(getComputedStyle(element).display))
    element = element.parentElement;
  return element;
}

/** Where the changes are marked, text that is gone is still shown, after the block that stood before it. */
function pastWhatIsGone(block: Element): Element {
  const next = block.nextElementSibling;
  return next && matches(next, '[data-recto-block="gone"]') ? pastWhatIsGone(next) : block;
}

function newHolderUnder(block: Element): HTMLElement {
  const holder = document.createElement(HOLDER);
  if (matches(block, 'html, body')) document.body.append(holder);
  else if (matches(block, 'li')) block.insertBefore(holder, block.querySelector(':scope > :is(ul, ol)'));
  else block.after(holder);
  return holder;
}

function drawReplies(card: HTMLElement, { id, replies = [], offersReply }: ShownComment): void {
  for (const { by, text } of replies) {
    const reply = add(card, 'span', 'by-agent');
    add(reply, 'b', 'about', by);
    add(reply, 'span', '', text);
  }
  if (replies.length > 0) card.tabIndex = -1;
  if (!id || !offersReply) return;
  const button = add(card, 'button', '', 'Reply');
  button.onclick = () => {
    const { top, bottom } = card.getBoundingClientRect();
    tell({ type: 'reply', id, top, bottom });
  };
}

function drawCard(root: ShadowRoot, { comment, range, pin }: Shown): HTMLElement {
  const { anchor, quote, words, draftIndex, isFollowUp } = comment;
  const isDraft = draftIndex !== undefined;
  const fate = comment.fate ?? (range ? 'unchanged' : 'gone');
  const card = add(root, isDraft ? 'button' : 'article', isFollowUp ? 'card follow-up' : 'card');
  // The first comment of a thread says what it is about, and what became of that.
  const madeOn = isFollowUp ? undefined : comment.madeOn;
  const isGone = fate === 'gone' && !isFollowUp;
  const stage = [isDraft ? 'draft' : !madeOn && 'sent', madeOn && `on revision ${madeOn}`];
  const facts = [pin && `pin ${pin}`, ...stage].filter(Boolean);
  const about = add(card, 'span', 'about', ` · ${facts.join(' · ')}`);
  about.prepend(add(about, 'b', '', 'You'));
  if (madeOn || isGone) about.append(' · ', add(about, 'span', fate, FATES[fate]));
  if (isGone) add(card, 's', '', quote.slice(0, QUOTE_CHARACTERS));
  add(card, 'span', '', words ?? 'The words are under the page, where its scripts cannot read them.');
  drawReplies(card, comment);
  if (isDraft)
    card.onclick = () => tell({ type: 'pin', index: draftIndex, ...extentOf(anchor, range ?? rangeOver(card)) });
  return card;
}

/** For what has no text to highlight. */
function drawPins(): void {
  pins.clear();
  for (const { comment, range, card, pin: number } of shown) {
    const { point } = comment.anchor;
    const isOutlined = comment.draftIndex !== undefined && !range?.toString().trim();
    const box = point || isOutlined ? range?.getBoundingClientRect() : undefined;
    if (!box?.height || comment.fate === 'gone' || comment.isFollowUp) continue;
    if (!point) {
      pins.outline(box);
      continue;
    }
    const pin = pins.add('button', 'pin', box.left + point.x * box.width - 9, box.top + point.y * box.height - 9);
    pin.textContent = String(number);
    pin.ariaLabel = `Pin ${number}`;
    pin.onclick = () => (comment.draftIndex === undefined ? card && reveal(rangeOver(card)) : card?.click());
  }
}

function find({ anchor, fate }: ShownComment): Target {
  const [element] = fate && anchor.selector ? findAll(anchor.selector) : [];
  const range = (anchor.selector ? locate(anchor) : undefined) ?? (element && rangeOver(element));
  const block = range ? blockAtEnd(range) : document.body;
  return { range, text: range?.toString(), block: fate === 'gone' ? pastWhatIsGone(block) : block };
}

function drawCards(block: Element, group: Shown[]): void {
  const drawnFrom = JSON.stringify(group.map(({ comment, pin, range }) => [comment, pin, !range]));
  let drawn = holders.get(block);
  if (drawn?.drawnFrom !== drawnFrom || !drawn.holder.isConnected) {
    drawn?.holder.remove();
    const holder = newHolderUnder(block);
    const root = holder.attachShadow({ mode: 'open' });
    add(root, 'style', '', STYLE + (isOnPhone ? TOUCH_STYLE : ''));
    drawn = { holder, drawnFrom, cards: group.map((each) => drawCard(root, each)) };
    holders.set(block, drawn);
  }
  for (const [at, each] of group.entries()) each.card = drawn.cards[at];
}

function forget(block: Element): void {
  holders.get(block)?.holder.remove();
  holders.delete(block);
}

function show(comments: ShownComment[]): void {
  const known = targets;
  let points = 0;
  targets = new Map();
  shown = comments.map((comment) => {
    const key = JSON.stringify([comment.anchor, comment.fate]);
    const old = known.get(key);
    const target = old?.range && old.text === String(old.range) && !old.range.collapsed ? old : find(comment);
    if (old?.range && old !== target) forget(old.block);
    targets.set(key, target);
    return { ...target, comment, pin: comment.anchor.point && !comment.isFollowUp ? ++points : undefined };
  });
  const groups = Map.groupBy(
    shown.filter(({ comment }) => comment.words !== ''),
    ({ block }) => block,
  );
  for (const block of holders.keys()) if (!groups.has(block)) forget(block);
  for (const [block, group] of groups) drawCards(block, group);
  const quoted = shown.filter(({ comment: { fate } }) => fate !== 'changed' && fate !== 'gone');
  CSS.highlights.set('recto-comment', new Highlight(...quoted.flatMap(({ range }) => range ?? [])));
  drawPins();
}

export function watchCommentCards(): void {
  window.addEventListener('resize', drawPins);
  window.addEventListener('load', () => new ResizeObserver(drawPins).observe(document.body));
  window.addEventListener(ROWS_MOVED, () => show(shown.map(({ comment }) => comment)));
  listen('comments', ({ comments }) => show(comments));
  listen('go-to-comment', ({ id }) => {
    const card = shown.find(({ comment }) => comment.id === id)?.card;
    if (!card) return;
    reveal(rangeOver((card.getRootNode() as ShadowRoot).host));
    card.focus({ preventScroll: true });
  });
  listen('reveal', ({ index }) => {
    const { range, card } = shown.find(({ comment }) => comment.draftIndex === index) ?? {};
    const target = range ?? (card && rangeOver(card));
    if (target) reveal(target);
  });
}
