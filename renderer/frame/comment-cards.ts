// Comments, standing in the page under what they are about.
import type { ShownComment } from '@shared/frame-messages';
import type { Anchor } from '@shared/page';
import { elementAround, locate, rangeOver } from './anchors';
import { listen, tell } from './channel';
import { closest, findAll, matches, reveal } from './dom';
import { Layer } from './overlay';
import { ROWS_MOVED } from './tables';

const HOST = 'recto-comments';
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
  button.card:focus-visible { outline: 2px solid #b7a2ee }
  .card > * { display: block }
  .about, s { color: color-mix(in srgb, currentColor 72%, transparent); font-size: 12px }
  .changed { color: light-dark(#23693a, #7fbf8e) }`;

const pins = new Layer();
let hosts = new Map<Element, HTMLElement>();
let shown: { comment: ShownComment; range?: Range; card?: HTMLElement }[] = [];

export function isOnCard({ target }: Event): boolean {
  return target instanceof Element && matches(target, HOST);
}

/** Where in the viewport a comment points. */
export function placeOf({ point }: Anchor, range: Range | undefined): { top: number; bottom: number } {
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

function hostUnder(block: Element): ShadowRoot | null {
  const known = hosts.get(block);
  if (known) return known.shadowRoot;
  const host = document.createElement(HOST);
  add(host.attachShadow({ mode: 'open' }), 'style', '', STYLE);
  hosts.set(block, host);
  if (matches(block, 'html, body')) document.body.append(host);
  else if (matches(block, 'li')) block.insertBefore(host, block.querySelector(':scope > :is(ul, ol)'));
  else block.after(host);
  return host.shadowRoot;
}

function drawCard(comment: ShownComment, range: Range | undefined, number: number): HTMLElement | undefined {
  const { anchor, quote, words, draftIndex, madeOn } = comment;
  const block = range ? blockAtEnd(range) : document.body;
  const root = words !== '' && hostUnder(comment.fate === 'gone' ? pastWhatIsGone(block) : block);
  if (!root) return undefined;
  const isDraft = draftIndex !== undefined;
  const fate = comment.fate ?? (range ? 'unchanged' : 'gone');
  const card = add(root, isDraft ? 'button' : 'article', 'card');
  const stage = [isDraft ? 'draft' : !madeOn && 'sent', madeOn && `on revision ${madeOn}`];
  const facts = [anchor.point && `pin ${number}`, ...stage].filter(Boolean);
  const about = add(card, 'span', 'about', ` · ${facts.join(' · ')}`);
  about.prepend(add(about, 'b', '', 'You'));
  if (madeOn || fate === 'gone') about.append(' · ', add(about, 'span', fate, FATES[fate]));
  if (fate === 'gone') add(card, 's', '', quote.slice(0, QUOTE_CHARACTERS));
  add(card, 'span', '', words ?? 'The words are under the page, where its scripts cannot read them.');
  if (isDraft)
    card.onclick = () => tell({ type: 'pin', index: draftIndex, ...placeOf(anchor, range ?? rangeOver(card)) });
  return card;
}

/** For what has no text to highlight. */
function drawPins(): void {
  pins.clear();
  let number = 0;
  for (const { comment, range, card } of shown) {
    const { point } = comment.anchor;
    if (point) number++;
    const box = range?.getBoundingClientRect();
    if (!range || !box?.height || comment.fate === 'gone') continue;
    if (!point && !range.toString().trim() && comment.draftIndex !== undefined) pins.outline(box);
    if (!point) continue;
    const pin = pins.add('button', 'pin', box.left + point.x * box.width - 9, box.top + point.y * box.height - 9);
    pin.textContent = String(number);
    pin.ariaLabel = `Pin ${number}`;
    pin.onclick = () => (comment.draftIndex === undefined ? card && reveal(rangeOver(card)) : card?.click());
  }
}

function rangeOf({ anchor, fate }: ShownComment): Range | undefined {
  const [element] = fate && anchor.selector ? findAll(anchor.selector) : [];
  return (anchor.selector ? locate(anchor) : undefined) ?? (element && rangeOver(element));
}

function show(comments: ShownComment[]): void {
  for (const host of hosts.values()) host.remove();
  hosts = new Map();
  let points = 0;
  shown = comments
    .map((comment) => ({ comment, range: rangeOf(comment) }))
    .map(({ comment, range }) => {
      if (comment.anchor.point) points++;
      return { comment, range, card: drawCard(comment, range, points) };
    });
  const quoted = shown.filter(({ comment: { fate } }) => fate !== 'changed' && fate !== 'gone');
  CSS.highlights.set('recto-comment', new Highlight(...quoted.flatMap(({ range }) => range ?? [])));
  drawPins();
}

export function watchCommentCards(): void {
  window.addEventListener('resize', drawPins);
  window.addEventListener('load', () => new ResizeObserver(drawPins).observe(document.body));
  window.addEventListener(ROWS_MOVED, () => show(shown.map(({ comment }) => comment)));
  listen('comments', ({ comments }) => show(comments));
  listen('reveal', ({ index }) => {
    const { range, card } = shown.find(({ comment }) => comment.draftIndex === index) ?? {};
    const place = range ?? (card && rangeOver(card));
    if (place) reveal(place);
  });
}
